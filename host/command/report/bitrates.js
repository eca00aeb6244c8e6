/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Quality against bitrate, with the rungs that waste bits and the BD-rates. */

const ADVISED_RUNGS = 4, LABEL_LENGTH = 20, RATE_LABEL_WIDTH = 72;

function isPlotted(rung) {
    return rung.bitrate && rung.mean !== null;
}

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
            style: `fill: ${rung.alternative ? "var(--warned)" : rungColour(rung)}`,
        }, text);
    });
}

function rungMark({ rung, x, y }) {
    const mark = svg("g",
        { class: rung.alternative ? "rung wasted" : "rung", transform: `translate(${x} ${y})`,
          style: `color: ${rungColour(rung)}` },
        svg("circle", { r: 14, class: "reach" }),
        rung.alternative && svg("circle", { r: 8.5, class: "ring" }),
        svg("circle", { r: 4.5 }));

    mark.addEventListener("pointerenter", event => showTooltip(event.clientX, event.clientY,
        html("p", {}, strong(nameOf(fullName(rung)))),
        html("p", {}, `${formatBitrate(rung.bitrate)} · mean ${formatScore(rung.mean)}`),
        rung.alternative && html("p", {}, describeWaste(rung))));
    mark.addEventListener("pointerleave", hideTooltip);
    return mark;
}

function bitrateChart(width, height) {
    const rungs = renditions.filter(isPlotted);
    const means = rungs.map(rung => rung.mean), rates = rungs.map(rung => rung.bitrate);
    const margin = (Math.max(...means) - Math.min(...means)) / 30;
    const axis = scoreAxis(Math.min(...means) - margin, Math.max(...means));
    const low = Math.min(...rates) / 1.25, high = Math.max(...rates) * 1.25;
    const left = axis.labelWidth, right = width - 6, top = 26, bottom = height - 26;
    const x = rate => left + Math.log(rate / low) / Math.log(high / low) * (right - left);
    const y = score => bottom - (score - axis.low) / (axis.high - axis.low) * (bottom - top);
    const isUpper = ladder => ladders.length === 2 && !ladders[1].obstacle &&
        (ladder === 1) === (sign * ladders[1].bdRate.percent < 0);
    const points = rungs.map(rung => ({
        rung, x: x(rung.bitrate), y: y(rung.mean),
        prefersAbove: isComparison ? isUpper(rung.ladder) : sign > 0 && !rung.alternative,
    }));
    const curve = (ladder, index) => !ladder.innerObstacle && svg("polyline", {
        style: `stroke: ${isComparison ? colour(index) : "var(--faint)"}`,
        points: points.filter(({ rung }) => rung.ladder === index && !rung.dominated)
            .map(point => `${point.x},${point.y}`).join(" "),
    });

    return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img",
                        "aria-label": `Mean ${metric.name} against bitrate` },
        axis.ticks.map(([score, text]) => [
            svg("line", { x1: left, x2: right, y1: y(score), y2: y(score) }),
            svg("text", { x: left - 8, y: y(score) + 4, class: "score" }, text)]),
        rateTicks(low, high, right - left).map(rate => [
            svg("line", { x1: x(rate), x2: x(rate), y1: top, y2: bottom + 5 }),
            x(rate) < width - 30 &&
                svg("text", { x: x(rate), y: bottom + 19 }, formatBitrate(rate))]),
        ladders.map(curve), placeLabels(points, width, bottom), points.map(rungMark));
}

function explainBdRate(ladder) {
    const { percent, low, high } = ladder.bdRate;
    const fewest = Math.min(ladder.curvePoints, ladders[0].curvePoints);
    const pair = [nameOf(ladder.name), " against ", nameOf(ladders[0].name)];

    if (ladder.obstacle)
        return html("div", { class: "bd-rate" }, html("p", {}, describeBdRate(ladder)));
    return html("div", { class: "bd-rate" },
        html("p", {}, "BD-rate of ", pair),
        html("p", { class: "figure" }, formatBdRate(percent)),
        hint("The average difference in bitrate at equal quality, over the mean scores that both ",
             `ladders reach, from ${formatBriefly(low)} to ${formatBriefly(high)}. `,
             "A negative value means fewer bits. ",
             "Rungs that are no better than a cheaper one are left out.",
             fewest < ADVISED_RUNGS &&
                 ` With only ${fewest} rungs on a curve, it is a rough figure.`));
}

/* Returns the section, if there is a ladder, and a function that draws it at its present size. */
function bitrateSection() {
    const missing = renditions.filter(rendition => !rendition.bitrate);
    const wasted = renditions.filter(rendition => rendition.alternative);
    const remedy = ["Logs of libvmaf and of the FFmpeg filter have no bitrate. Set it with ",
                    html("code", {}, "--bitrate NAME=3M"), ", or score with ",
                    html("code", {}, "vmafx score"), "."];
    const heading = "Quality against bitrate";

    if (renditions.length === 1)
        return [null, () => {}];
    if (!renditions.some(isPlotted))
        return [section("bitrates", heading, html("p", {}, missing.length
            ? ["There is no chart, because no bitrate is known. ", remedy]
            : "There is no chart, because no frame has a score.")), () => {}];

    const plot = html("div", { class: "plot" });
    const isJudged = ladders.some(ladder => ladder.curvePoints > 1);
    const element = section("bitrates", heading,
        hint("Each rendition's mean of ", nameOf(metric.name), ". Bitrate is on a log scale."),
        html("div", { class: "beside" },
            html("div", {}, html("div", { class: "legend" },
                isComparison &&
                    ladders.map((ladder, i) => html("span", {}, swatch(i), nameOf(ladder.name))),
                wasted.length > 0 && html("span", {}, html("span", { class: "swatch ring" }),
                                          "adds bits without adding quality")), plot),
            html("div", { class: "remarks" },
                ladders.slice(1).map(explainBdRate),
                wasted.map(rung => html("p", { class: "waste" }, describeWaste(rung))),
                isJudged && !wasted.length &&
                    html("p", {}, "Every rung that adds bits adds quality."),
                missing.length > 0 &&
                    hint("Not shown, because no bitrate is known: ", namesOf(missing), ". ",
                         remedy))));

    return [element, () => plot.replaceChildren(bitrateChart(plot.clientWidth, plot.clientHeight))];
}
