/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The worst moments: a click chooses the one that is explained, and its pictures get a wipe. */

/* An invisible slider over the pictures serves the mouse, a finger and the keyboard alike. */
function makeWipe(pair) {
    const slider = html("input", { type: "range", step: 0.5,
                                   "aria-label": "Where the encode takes the reference's place" });
    const follow = () => pair.style.setProperty("--split", `${slider.value}%`);

    slider.addEventListener("input", follow);
    fill(pair, { class: "pair wipe" }, [
        html("span", { class: "edge" }),
        html("span", { class: "tag", style: "left: 6px" }, "Reference"),
        html("span", { class: "tag", style: "right: 6px" }, "Encode"),
        slider,
    ]);
    pair.nextElementSibling.append(" Drag to move the wipe.");
    follow();
}

/* Shows this moment in place of the other one in its ladder. */
function openMoment(body) {
    const timeline = body.closest(".timeline");

    for (const moment of timeline.querySelectorAll(".moment"))
        moment.open = moment.contains(body);
    for (const link of timeline.querySelectorAll(".moments a"))
        link.ariaCurrent = link.hash === `#${body.id}` ? "true" : null;
}

function prepareMoments(timelines) {
    document.querySelectorAll(".pair").forEach(makeWipe);
    document.querySelectorAll(".moment[open] > div").forEach(openMoment);
    document.addEventListener("click", event => {
        const link = event.target.closest("a[href^='#moment-']");

        if (!link)
            return;
        const [, index, rank] = link.hash.split("-"), rung = renditions[index];
        const body = document.getElementById(link.hash.slice(1));

        event.preventDefault();
        openMoment(body);
        timelines[rung.ladder].showMoment(rung, rung.moments[rank]);
        if (!link.closest(".moments"))
            body.parentElement.scrollIntoView();
    });
}
