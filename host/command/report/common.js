/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The report's data, and the ways in which every chart writes things. */

const report = JSON.parse(document.getElementById("data").textContent);
const { metric, ladders, renditions } = report;
const isComparison = ladders.length > 1;

const NB_COLOURS = 8;
const MAX_NAME_LENGTH = 60;

/* Strings among the children become text nodes, so no name is ever parsed as markup. */
function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes))
        node.setAttribute(name, value);
    node.append(...children.flat(Infinity).filter(child => child));
    return node;
}

function html(tag, attributes, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function shorten(text, length) {
    const characters = [...String(text)];

    if (characters.length <= length)
        return String(text);
    characters.splice(length / 2, characters.length - length + 1, "…");
    return characters.join("");
}

/* <bdi> keeps a right-to-left name from reordering the sentence around it. */
function nameOf(text) {
    return html("bdi", { title: text }, shorten(text, MAX_NAME_LENGTH));
}

function fullName(rendition) {
    return isComparison ? `${ladders[rendition.ladder].name}/${rendition.name}` : rendition.name;
}

function strong(...children) {
    return html("strong", {}, children);
}

function colour(index) {
    return `var(--series-${index % NB_COLOURS})`;
}

function swatch(index) {
    return html("span", { class: "swatch", style: `background: ${colour(index)}` });
}

function button(attributes, onClick, ...children) {
    const node = html("button", { type: "button", ...attributes }, children);

    node.addEventListener("click", onClick);
    return node;
}

function formatScore(value, decimals) {
    return Number.isFinite(value) ? value.toFixed(decimals) : "–";
}

function withPrefix(amount, unit) {
    const [factor, prefix] = amount >= 999500 ? [1e6, "M"] : [1e3, "k"];

    return `${Number((amount / factor).toPrecision(3))} ${prefix}${unit}`;
}

function formatBitrate(rate) {
    return withPrefix(rate, "b/s");
}

function formatBytes(count) {
    return count < 1000 ? `${count} B` : withPrefix(count, "B");
}

function formatTime(seconds) {
    const time = Math.round(Math.abs(seconds) * 1000);
    const digits = (value, count) => String(Math.floor(value)).padStart(count, "0");

    return `${seconds < 0 ? "-" : ""}${digits(time / 3600000, 2)}:${digits(time / 60000 % 60, 2)}` +
        `:${digits(time / 1000 % 60, 2)}.${digits(time % 1000, 3)}`;
}

/* The smallest of 1, 2 and 5 times a power of ten that is at least this. */
function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(least));

    return power * [1, 2, 5, 10].find(factor => factor * power >= least);
}

function multiples(step, low, high) {
    const first = Math.ceil(low / step - 1e-9), last = Math.floor(high / step + 1e-9);

    return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
}

/* Round limits around the scores, and a label for each line of the grid. */
function scoreAxis(least, most, scoreDecimals, nbSteps = 7) {
    const step = roundStep(Math.max((most - least) / nbSteps, 10 ** (1 - scoreDecimals)));
    const margin = least === most ? step : 0;
    const low = Math.floor((least - margin) / step) * step;
    const high = Math.ceil((most + margin) / step) * step;
    const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
    const ticks = multiples(step, low, high).map(value => [value, value.toFixed(decimals)]);

    return { low, high, ticks, labelWidth: 14 + 7.5 * Math.max(...ticks.map(t => t[1].length)) };
}

const tooltip = document.getElementById("tooltip");

function showTooltip(x, y, ...children) {
    const gap = 14, { clientWidth, clientHeight } = document.documentElement;

    tooltip.replaceChildren();
    fill(tooltip, { style: "left: 0; top: 0" }, children).hidden = false;
    const { width, height } = tooltip.getBoundingClientRect();
    const left = x + gap + width < clientWidth ? x + gap : x - gap - width;
    const top = Math.min(y + gap, clientHeight - height - gap);
    tooltip.style.transform = `translate(${Math.max(left, 0)}px, ${Math.max(top, 0)}px)`;
}

function hideTooltip() {
    tooltip.hidden = true;
}
