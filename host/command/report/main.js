/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Puts the page together. */

function showReport() {
    prepareSeries();

    const main = document.querySelector("main");
    const warnings = collectWarnings(), view = new View();
    const [bitrates, drawBitrates] = bitrateSection();
    let drawnWidth;
    const draw = () => {
        drawnWidth = main.clientWidth;
        view.draw();
        drawBitrates();
    };

    fillVerdict(warnings);
    fill(main, {}, [warningsSection(warnings), alignmentSection(), renditionsSection(),
                    timelineSection(view), bitrates, detailsSection()]);
    draw();

    /* A canvas follows neither its size nor the colours by itself. */
    new ResizeObserver(() => main.clientWidth === drawnWidth || draw()).observe(main);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

showReport();
