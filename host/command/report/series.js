/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The scores of the frames: unpacking and searching them, and finding the worst moments. */

const NB_MOMENTS = 5;

/* Logs without times leave frame numbers as the only axis that all have. */
let hasTimes;

/* Undoes pack_series() in page_data.c. Codes exceed 32 bits, so there are no shifts. */
function unpack({ decimals, codes }, count) {
    const digits = new Uint8Array(128), values = new Float64Array(count), unit = 10 ** decimals;
    let next = 0, level = 0;

    [..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"]
        .forEach((character, i) => { digits[character.charCodeAt(0)] = i; });
    for (let i = 0; i < count; i++) {
        let code = 0;

        for (let weight = 1, digit = 32; digit >= 32; weight *= 32) {
            digit = digits[codes.charCodeAt(next++)];
            code += (digit & 31) * weight;
        }
        level += code & 1 ? (code - 1) / 2 : -code / 2;
        values[i] = code ? level / unit : NaN;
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

function duration(rendition) {
    const { positions, count } = rendition;

    return positions[count - 1] - positions[0] + frameSpacing(rendition);
}

/* The worst and the best of the frames from `first` up to `end`; -1 if none has a score. */
function extremes(scores, first, end) {
    let worst = -1, best = -1, least = Infinity, most = -Infinity;

    for (let i = first; i < end; i++) {
        const quality = sign * scores[i];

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

/* The last frame, in a direction, that belongs to a dip. It bridges recoveries of `gap` frames. */
function edgeOfDip(scores, frame, direction, limit, gap) {
    let edge = frame;

    for (let i = frame; i >= 0 && i < scores.length && Math.abs(i - edge) <= gap; i += direction)
        if (sign * scores[i] < limit)
            edge = i;
    return edge;
}

/*
 * A moment reaches as far as the scores stay nearer to its worst frame than to the median.
 * Otherwise the list would be five neighbours in one bad scene.
 */
function findMoments(rendition) {
    const { count, median } = rendition;
    const remaining = rendition.scores.slice(), moments = [];
    const gap = Math.min(Math.ceil(count / 50), 50);

    while (moments.length < NB_MOMENTS) {
        const frame = extremes(remaining, 0, count).worst, score = remaining[frame];

        if (frame < 0 || (moments.length && sign * (median - score) < 10 ** -metric.decimals))
            break;
        const limit = sign * (score + median) / 2;
        const first = edgeOfDip(remaining, frame, -1, limit, gap);
        const last = edgeOfDip(remaining, frame, 1, limit, gap);

        moments.push({ frame, score, first, last });
        remaining.fill(NaN, Math.max(first - gap, 0), last + gap + 1);
    }
    return moments;
}

function formatPlace({ times, numbers }, frame) {
    return times ? formatTime(times[frame]) : `frame ${numbers[frame]}`;
}

function prepareSeries() {
    for (const rendition of renditions) {
        const { clock, count } = rendition;
        const twin = typeof clock === "number" && renditions[clock];

        rendition.numbers = twin ? twin.numbers : unpack(clock.numbers, count);
        rendition.times = twin ? twin.times : clock.times && unpack(clock.times, count);
        rendition.scores = unpack(rendition.scores, count);
        rendition.moments = findMoments(rendition);
        rendition.alternative = renditions[rendition.alternative];
        rendition.gates = rendition.run.gates ?? [];
    }
    hasTimes = renditions.every(rendition => rendition.times);
    for (const rendition of renditions)
        rendition.positions = hasTimes ? rendition.times : rendition.numbers;

    /* The top rung comes first in lists, as its line does in the charts. */
    ladders.forEach((ladder, index) => {
        ladder.rungs = renditions.filter(rendition => rendition.ladder === index).reverse();
        ladder.rungs.forEach((rendition, place) => { rendition.place = place; });
    });
}
