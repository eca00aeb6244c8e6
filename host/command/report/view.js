/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What all timelines show, and the controls for that. */

const LEAST_FRAMES_IN_VIEW = 4;

class View {
    constructor(section) {
        this.start = Math.min(...renditions.map(({ positions }) => positions[0]));
        this.end = Math.max(...renditions.map(({ positions, count }) => positions[count - 1]));
        if (this.end === this.start)
            this.end++;
        this.leastSpan = LEAST_FRAMES_IN_VIEW * Math.max(...renditions.map(frameSpacing));
        this.hidden = new Set();
        this.charts = [];

        /* With more frames, lines turn into bands, which would hide each other's dips. */
        this.isLong = renditions.some(({ count }) => count > 2000);
        this.hasRows = this.isLong && renditions.length > ladders.length;
        this.showsCoding = renditions.some(({ coding }) => coding);
        this.showsWindows = renditions.some(({ windows }) => windows.length);
        this.addControls(section);
        this.reset();
    }

    makeSwitch(property, text) {
        const box = html("input", { type: "checkbox", id: property, checked: "" });

        box.addEventListener("change", () => {
            this[property] = box.checked;
            this.draw();
        });
        return this[property] && html("label", {}, box, text);
    }

    makeMetricMenu() {
        const names = [...new Set(renditions.flatMap(({ otherMetrics }) =>
            otherMetrics.map(other => other.name)))];
        const menu = html("select", { id: "metric", "aria-label": "Metric" },
            [metric.name, ...names].map(name => html("option", {}, name)));

        menu.addEventListener("change", () => {
            chartMetric(names[menu.selectedIndex - 1]);
            this.draw();
        });
        return names.length > 0 && menu;
    }

    addControls(section) {
        this.heading = section.querySelector("h2 bdi");
        this.hint = html("span", {});
        this.resetButton = button({ id: "reset" }, () => this.reset(), "Zoom out");
        this.layoutButton = button({ id: "layout" }, () => {
            this.hasRows = !this.hasRows;
            this.draw();
        });
        this.layoutButton.hidden = renditions.length === ladders.length;
        section.querySelector(".hint").prepend(this.hint);
        section.prepend(html("div", { class: "controls" }, section.querySelector("h2"),
                             this.resetButton, this.makeMetricMenu(),
                             this.makeSwitch("showsCoding", "Bitrate"),
                             this.makeSwitch("showsWindows", "Windows"), this.layoutButton));
    }

    explain() {
        const stretch = Math.max(...renditions.map(rendition => rendition.stretch));

        return [
            charted.sign < 0 && "Lower is better. ",
            "Hover to see scores, drag to zoom, or click a moment below. ",
            stretch > 0 && `To stay small, the page has only the lowest and the highest of every ` +
                `${stretch} frames of this metric; vmafx report --metric charts them all. `,
            !stretch && this.isLong &&
                "Where a pixel holds many frames, the line is their mean and the band their range. ",
            !stretch && this.showsWindows && "Each level bar is the mean of a window. ",
            renditions.some(({ marks }) => marks.length) &&
                "A triangle marks lost frames, an adjustment or a warning. ",
        ].filter(sentence => sentence).join("");
    }

    reset() {
        this.zoom(this.start, this.end);
    }

    zoom(from, to) {
        const whole = this.end - this.start;
        const span = Math.min(Math.max(to - from, this.leastSpan) || whole, whole);

        this.from = Math.max(Math.min((from + to - span) / 2, this.end - span), this.start);
        this.to = this.from + span;
        this.resetButton.hidden = span === whole;
        this.draw();
    }

    /* With one more frame on either side, so that lines run to the edges. */
    framesOf(rendition) {
        return [Math.max(frameFrom(rendition, this.from) - 1, 0),
                Math.min(frameFrom(rendition, this.to) + 1, rendition.count)];
    }

    axisFor(rungs, nbSteps) {
        const limits = rungs.flatMap(rung =>
            Object.values(extremes(rung.scores, ...this.framesOf(rung)))
                .filter(frame => frame >= 0).map(frame => rung.scores[frame]));
        const [least, most] = limits.length ? [Math.min(...limits), Math.max(...limits)] : [0, 1];

        return scoreAxis(least, most, charted.decimals, nbSteps);
    }

    draw() {
        this.axis = this.axisFor(renditions.filter(rendition => !this.hidden.has(rendition)));
        this.heading.textContent = charted.name;
        this.hint.textContent = this.explain();
        this.layoutButton.textContent = this.hasRows ? "Overlay" : "Separate rows";
        for (const chart of this.charts)
            chart.draw();
    }
}
