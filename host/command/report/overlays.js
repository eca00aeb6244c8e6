/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a timeline shows besides the scores: bitrate and keyframes, windows, and marks. */

const STRIP_HEIGHT = 84, STRIP_HEADING = 24, KEYFRAME_ROW = 6, MARK_SIZE = 5;

/* The bitrate of each rung on a log scale, and below that a row of keyframes for each. */
class CodingStrip {
    constructor(timeline, rungs) {
        this.timeline = timeline;
        this.rungs = rungs.filter(rung => rung.coding);
        this.height = this.rungs.length && STRIP_HEIGHT + KEYFRAME_ROW * this.rungs.length;
    }

    /* Each level is the bitrate of one step, or of as many as a pixel holds. */
    *levels({ coding }) {
        const { view, left, right } = this.timeline, { positions, sizes } = coding;
        const pixel = (view.to - view.from) / (right - left);

        for (let first = Math.max(frameFrom(coding, view.from) - 1, 0), end = first;
             first < sizes.length && positions[first] <= view.to; first = end) {
            let bytes = 0;

            do
                bytes += sizes[end++];
            while (end < sizes.length && positions[end] - positions[first] < pixel);
            const rate = 8 * bytes / (positions[end] - positions[first]);
            if (rate > 0 && Number.isFinite(rate))
                yield { from: positions[first], to: positions[end], rate };
        }
    }

    /* The timeline has its width only once it has made room for the strip. */
    get range() {
        if (!this.knownRange) {
            const rates = this.rungs.flatMap(rung => [...this.levels(rung)].map(({ rate }) => rate));

            this.knownRange = rates.reduce(
                ([low, high], rate) => [Math.min(low, rate), Math.max(high, rate)], [Infinity, 0]);
        }
        return this.knownRange;
    }

    get top() {
        return this.timeline.bottom - this.height + STRIP_HEADING;
    }

    draw(context, rung) {
        const { timeline } = this, row = this.rungs.indexOf(rung);

        if (row < 0)
            return;
        const [low, high] = this.range, span = Math.log(high / low) || 1;
        const floor = this.top + STRIP_HEIGHT - STRIP_HEADING;
        const y = rate => this.top + Math.log(high / rate) / span * (floor - 4 - this.top);

        context.lineWidth = 1;
        timeline.drawLine(context, [...this.levels(rung)].flatMap(({ from, to, rate }) =>
            [[timeline.x(from), y(rate)], [timeline.x(to), y(rate)]]));
        for (const time of rung.coding.keyframes)
            context.fillRect(timeline.x(time) - 1, floor + row * KEYFRAME_ROW, 2, KEYFRAME_ROW - 1);
    }

    drawLabels(context, paint) {
        const [low, high] = this.range;

        if (!high)
            return;
        paint("--faint");
        context.textAlign = "left";
        context.fillText(`${formatBitrate(low)} to ${formatBitrate(high)}, and keyframes`,
                         this.timeline.left, this.top - 6);
    }

    describe(rung, position) {
        if (!this.rungs.includes(rung))
            return null;
        const { coding } = rung, { positions, sizes, keyframes } = coding;
        const near = frameSpacing(coding) / coding.step / 4;
        const step = Math.min(Math.max(frameFrom(coding, position + near) - 1, 0), sizes.length - 1);
        const isKey = keyframes.some(time => Math.abs(time - position) < near);

        return (coding.step === 1 ? formatBytes(sizes[step])
            : formatBitrate(8 * sizes[step] / (positions[step + 1] - positions[step]))) +
            (isKey ? ", keyframe" : "");
    }
}

/* Windows narrower than a few pixels would only thicken the line. */
function drawWindows(context, timeline, rung) {
    const { windows, positions, scores, count } = rung;

    context.globalAlpha = 0.55;
    for (let i = 0; i + 1 < windows.length && !rung.stretch; i++) {
        const [first, end] = [windows[i], windows[i + 1]];
        const left = timeline.x(positions[first]);
        const right = timeline.x(end < count ? positions[end] : positions[count - 1]);

        if (right - left > 3 && right > timeline.left && left < timeline.right)
            context.fillRect(left, timeline.y(rung, meanOf(scores, first, end)) - 2,
                             right - left - 1, 4);
    }
    context.globalAlpha = 1;
}

function describeWindow({ windows, scores, stretch }, frame) {
    const next = windows.findIndex(first => first > frame);

    return next > 0 && !stretch &&
        `window ${formatScore(meanOf(scores, windows[next - 1], windows[next]), charted.decimals)}`;
}

function markX(timeline, rung, { frame }) {
    return timeline.x(rung.whole.positions[frame]);
}

function drawMarks(context, timeline, rung) {
    const { top, bottom } = timeline.panelOf.get(rung);

    for (const mark of rung.marks) {
        const x = markX(timeline, rung, mark);

        context.beginPath();
        context.moveTo(x - MARK_SIZE, top - 8);
        context.lineTo(x + MARK_SIZE, top - 8);
        context.lineTo(x, top + 1);
        context.fill();
        context.globalAlpha = 0.4;
        context.fillRect(Math.round(x), top, 1, bottom - top);
        context.globalAlpha = 1;
    }
}

/* Tells of the first few marks near this x. */
function describeMarks(timeline, x) {
    return timeline.shown.flatMap(rung => rung.marks
        .filter(mark => Math.abs(markX(timeline, rung, mark) - x) <= 2 * MARK_SIZE)
        .map(mark => html("p", { class: "mark" }, swatch(rung.place), mark.text))).slice(0, 4);
}
