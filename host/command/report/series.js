/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The scores of the frames: unpacking and searching them. */

/* Logs without times leave frame numbers as the only axis that all have. */
let hasTimes;

/* The metric that the timelines show. A score times its `sign` is higher where it is better. */
let charted;

const DIGITS = new Uint8Array(128), RUN_SIGN = "*";

[..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"]
    .forEach((character, i) => { DIGITS[character.charCodeAt(0)] = i; });

/* Undoes pack() in series.c. Codes exceed 32 bits, so there are no shifts. */
function unpack({ count, decimals, slope, codes }) {
    const values = new Float64Array(count), unit = 10 ** decimals;
    let next = 0, level = 0, run = 0;
    const readCode = () => {
        let code = 0;

        for (let weight = 1, digit = 32; digit >= 32; weight *= 32) {
            digit = DIGITS[codes.charCodeAt(next++)];
            code += (digit & 31) * weight;
        }
        return code;
    };

    for (let i = 0; i < count; i++, run = Math.max(run - 1, 0)) {
        if (!run && codes[next] === RUN_SIGN) {
            next++;
            run = readCode();
        }
        const code = run ? 1 : readCode();

        level += code & 1 ? (code - 1) / 2 : -code / 2;
        values[i] = code ? (level + Math.round(i * slope)) / unit : NaN;
    }
    return values;
}

/* The index of the first frame at or after a position, or the count. */
function frameFrom({ positions, count }, position) {
    let low = 0, high = count;

    while (low < high) {
        const middle = (low + high) >>> 1;

        if (positions[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

function nearestFrame(rendition, position) {
    const { positions, count } = rendition;
    const after = Math.min(frameFrom(rendition, position), count - 1);
    const before = Math.max(after - 1, 0);

    return position - positions[before] < positions[after] - position ? before : after;
}

function frameSpacing({ positions, count }) {
    return count > 1 ? (positions[count - 1] - positions[0]) / (count - 1) : 0;
}

/* The worst and the best of the frames from `first` up to `end`; -1 if none has a score. */
function extremes(scores, first, end) {
    let worst = -1, best = -1, least = Infinity, most = -Infinity;

    for (let i = first; i < end; i++) {
        const quality = charted.sign * scores[i];

        if (quality < least) {
            least = quality;
            worst = i;
        }
        if (quality > most) {
            most = quality;
            best = i;
        }
    }
    return { worst, best };
}

/* It is NaN if none of those frames has a score. */
function meanOf(scores, first, end) {
    let sum = 0, count = 0;

    for (let i = first; i < end; i++) {
        if (!Number.isNaN(scores[i])) {
            sum += scores[i];
            count++;
        }
    }
    return sum / count;
}

function formatPlace({ times, numbers }, frame) {
    return times ? formatTime(times[frame]) : `frame ${numbers[frame]}`;
}

function findOtherMetric(rendition, name) {
    return rendition.otherMetrics.find(other => other.name === name);
}

/* Of a long title, the page has only an excerpt of each metric but the report's own. */
function unpackOtherMetric({ whole }, other) {
    if (!other)
        return { ...whole, scores: whole.scores.map(() => NaN) };

    const { scores, indices, stretch } = other.series;
    if (!indices)
        return { ...whole, scores: unpack(scores) };

    const frames = unpack(indices), pick = values => values && frames.map(i => values[i]);
    return { numbers: pick(whole.numbers), times: pick(whole.times), count: frames.length,
             positions: pick(whole.positions), scores: unpack(scores), stretch };
}

/* Gives each rendition the frames and scores of another metric, or without a name the report's. */
function chartMetric(name) {
    const others = renditions.map(rendition => findOtherMetric(rendition, name));
    const known = others.filter(other => other);
    const { lowerIsBetter } = known[0] ?? metric;

    charted = {
        name: known.length ? name : metric.name,
        isOwn: !known.length,
        sign: lowerIsBetter ? -1 : 1,
        decimals: known.length ? Math.min(...known.map(other => other.series.scores.decimals))
                               : metric.decimals,
    };
    renditions.forEach((rendition, i) => Object.assign(rendition,
        charted.isOwn ? rendition.whole : unpackOtherMetric(rendition, others[i])));
}

/* The steps of the bitrate can be searched as a rendition's frames can. */
function unpackCoding({ step, edges, sizes, keyframes }) {
    const positions = unpack(edges);

    return { step, positions, count: positions.length, sizes: unpack(sizes),
             keyframes: unpack(keyframes) };
}

/* Returns the index of each window's first frame, and then the count of frames. */
function unpackWindows(windows, { numbers, count }) {
    const starts = [...unpack(windows)].map(first => frameFrom({ positions: numbers, count }, first));

    return starts.length ? [...starts, count] : [];
}

function prepareSeries() {
    for (const rendition of renditions) {
        const { clock } = rendition, scores = unpack(rendition.scores);
        const { numbers, times } = typeof clock === "number" ? renditions[clock].whole
            : { numbers: unpack(clock.numbers), times: clock.times && unpack(clock.times) };

        rendition.whole = { numbers, times, scores, count: scores.length, stretch: 0 };
        rendition.windows = unpackWindows(rendition.windows, rendition.whole);
        rendition.coding &&= unpackCoding(rendition.coding);
    }
    hasTimes = renditions.every(({ whole }) => whole.times);
    for (const { whole } of renditions)
        whole.positions = hasTimes ? whole.times : whole.numbers;
    chartMetric();

    /* The top rung comes first in lists, as its line does in the charts. */
    for (const ladder of ladders)
        ladder.rungs = [];
    for (const rendition of renditions)
        ladders[rendition.ladder].rungs[rendition.place] = rendition;
}
