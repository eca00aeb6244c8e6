/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Adds the charts to the page, which is whole without them. */

function showReport() {
    document.body.classList.add("scripted");
    prepareSeries();

    const main = document.querySelector("main"), section = document.getElementById("timelines");
    const view = new View(section), drawBitrates = addBitrateChart();
    const timelines = [...section.querySelectorAll(".timeline")]
        .map((element, i) => new Timeline(ladders[i], view, element));
    let drawnWidth;
    const draw = () => {
        drawnWidth = main.clientWidth;
        view.draw();
        drawBitrates();
    };

    prepareMoments(timelines);
    draw();

    /* A canvas follows neither its size nor the colours by itself. */
    new ResizeObserver(() => main.clientWidth === drawnWidth || draw()).observe(main);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

showReport();
