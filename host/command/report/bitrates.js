/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Quality against bitrate, with the rungs that waste bits. */

const LABEL_LENGTH = 20, RATE_LABEL_WIDTH = 72;

/* A still has a size and no bitrate, so it is left out beside videos. */
const areStills = renditions.every(rung => rung.isStill || !rung.bits);

function isPlotted(rung) {
    return rung.bits && rung.overall !== null && rung.isStill === areStills;
}

/* In bytes for a still, so that the ticks are round in the unit that they show. */
function costOf(rung) {
    return areStills ? rung.bits / 8 : rung.bits;
}

const formatCost = areStills ? formatBytes : formatBitrate;

function rungColour(rung) {
    return colour(isComparison ? rung.ladder : rung.place);
}

function tickFactors(labelsPerDecade) {
    if (labelsPerDecade > 3)
        return [1, 2, 5];
    return labelsPerDecade > 2 ? [1, 3] : [1];
}

function rateTicks(low, high, width) {
    const decades = Math.log10(high / low), room = width / RATE_LABEL_WIDTH;

    if (decades < 0.6)
        return multiples(roundStep((high - low) / room), low, high);
    const factors = tickFactors(room / decades);
    return multiples(Math.ceil(decades / room), Math.floor(Math.log10(low)), Math.log10(high))
        .flatMap(power => factors.map(factor => factor * 10 ** power))
        .filter(rate => rate >= low && rate <= high);
}

/* Puts each label in the first corner where it covers nothing, or leaves it to the tooltip. */
function placeLabels(points, width, bottom) {
    const overlap = (a, b) =>
        a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
    const taken = points.map(({ x, y }) => ({ x: x - 6, y: y - 6, w: 12, h: 12 }));

    return points.map(({ rung, x, y, prefersAbove }) => {
        const text = shorten(rung.name, LABEL_LENGTH), w = 7.2 * text.length, h = 14;
        const corners = [[x + 7, y + 7], [x - w / 2, y + 10], [x + 12, y - 7],
                         [x + 7, y - 22], [x - w / 2, y - 24], [x - w - 7, y - 21]];
        const box = (prefersAbove ? corners.reverse() : corners)
            .map(([left, top]) => ({ x: left, y: top, w, h }))
            .find(corner => corner.x > 0 && corner.x + w < width && corner.y > 0 &&
                            corner.y + h < bottom && !taken.some(other => overlap(corner, other)));

        if (!box)
            return null;
        taken.push(box);
        return svg("text", {
            x: box.x + w / 2, y: box.y + 11, class: "label",
            style: `fill: ${rung.isWasted ? "var(--warned)" : rungColour(rung)}`,
        }, text);
    });
}

function rungMark({ rung, x, y }) {
    const mark = svg("g",
        { class: rung.isWasted ? "rung wasted" : "rung", transform: `translate(${x} ${y})`,
          style: `color: ${rungColour(rung)}` },
        svg("circle", { r: 14, class: "reach" }),
        rung.isWasted && svg("circle", { r: 8.5, class: "ring" }),
        svg("circle", { r: 4.5 }));

    mark.addEventListener("pointerenter", event => showTooltip(event.clientX, event.clientY,
        html("p", {}, strong(nameOf(fullName(rung)))),
        html("p", {}, `${formatCost(costOf(rung))} · ${metric.pooling} `,
            formatScore(rung.overall, metric.decimals)),
        rung.isWasted && html("p", {},
            document.getElementById(`waste-${renditions.indexOf(rung)}`).textContent)));
    mark.addEventListener("pointerleave", hideTooltip);
    return mark;
}

function bitrateChart(width, height) {
    const rungs = renditions.filter(isPlotted);
    const scores = rungs.map(rung => rung.overall), rates = rungs.map(costOf);
    const margin = (Math.max(...scores) - Math.min(...scores)) / 30;
    const axis = scoreAxis(Math.min(...scores) - margin, Math.max(...scores), metric.decimals);
    const sign = metric.lowerIsBetter ? -1 : 1;
    const low = Math.min(...rates) / 1.25, high = Math.max(...rates) * 1.25;
    const left = axis.labelWidth, right = width - 6, top = 26, bottom = height - 26;
    const x = rate => left + Math.log(rate / low) / Math.log(high / low) * (right - left);
    const y = score => bottom - (score - axis.low) / (axis.high - axis.low) * (bottom - top);
    const isUpper = ladder => ladders.length === 2 && ladders[1].bdRate !== null &&
        (ladder === 1) === (sign * ladders[1].bdRate < 0);
    const points = rungs.map(rung => ({
        rung, x: x(costOf(rung)), y: y(rung.overall),
        prefersAbove: isComparison ? isUpper(rung.ladder) : sign > 0 && !rung.isWasted,
    }));
    const curves = new Map(); /* of the rungs that can be compared with each other */

    for (const point of points.filter(({ rung }) => rung.group >= 0 && !rung.isDominated)) {
        const key = `${point.rung.ladder} ${point.rung.group}`;

        curves.set(key, [...curves.get(key) ?? [], point]);
    }
    const lines = [...curves.values()].map(curve => svg("polyline", {
        style: `stroke: ${isComparison ? colour(curve[0].rung.ladder) : "var(--faint)"}`,
        points: curve.map(point => `${point.x},${point.y}`).join(" "),
    }));

    return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img",
                        "aria-label": `Mean ${metric.name} against ${areStills ? "size" : "bitrate"}` },
        axis.ticks.map(([score, text]) => [
            svg("line", { x1: left, x2: right, y1: y(score), y2: y(score) }),
            svg("text", { x: left - 8, y: y(score) + 4, class: "score" }, text)]),
        rateTicks(low, high, right - left).map(rate => [
            svg("line", { x1: x(rate), x2: x(rate), y1: top, y2: bottom + 5 }),
            x(rate) < width - 30 &&
                svg("text", { x: x(rate), y: bottom + 19 }, formatCost(rate))]),
        lines, placeLabels(points, width, bottom), points.map(rungMark));
}

/* Returns a function that draws the chart at its present size, if the page has a place for one. */
function addBitrateChart() {
    const place = document.querySelector("#bitrates .beside"), plot = html("div", { class: "plot" });

    if (!place || !renditions.some(isPlotted))
        return () => {};
    place.prepend(html("div", {}, html("div", { class: "legend" },
        isComparison && ladders.map((ladder, i) => html("span", {}, swatch(i), nameOf(ladder.name))),
        renditions.some(rung => rung.isWasted) &&
            html("span", {}, html("span", { class: "swatch ring" }),
                 "adds bits without adding quality")), plot));
    return () => plot.replaceChildren(bitrateChart(plot.clientWidth, plot.clientHeight));
}
