/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Score over time: a chart for each ladder. They zoom together. */

const TIME_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const LEAST_DRAG = 6, SNAP = 2, TICK_SPACING = 100;
const ROW_HEIGHT = 110, ROW_HEADING = 30, AXIS_HEIGHT = 26;

function positionTicks(from, to, width) {
    const least = (to - from) * TICK_SPACING / width;

    if (!hasTimes)
        return multiples(roundStep(Math.max(least, 1)), from, to).map(at => [at, String(at)]);
    const step = least < 1 ? roundStep(Math.max(least, 0.001))
        : TIME_STEPS.find(seconds => seconds >= least) ?? 3600 * roundStep(least / 3600);
    return multiples(step, from, to).map(at => [at, formatTime(at).slice(0, step < 1 ? 12 : -4)]);
}

/* A scale of scores, and the rungs that are drawn on it. */
class Panel {
    constructor(rungs, axis, top, bottom) {
        Object.assign(this, { rungs, axis, top, bottom });
    }

    y(score) {
        const { low, high } = this.axis;

        return this.bottom - (score - low) / (high - low) * (this.bottom - this.top);
    }
}

class Timeline {
    constructor(ladder, view, element) {
        this.ladder = ladder;
        this.view = view;
        this.toggles = new Map();
        this.canvas = html("canvas", {});
        this.cursor = html("div", { class: "cursor", hidden: "" });
        this.plot = html("div", {
            class: "plot", tabindex: 0, role: "img",
            "aria-label": "The scores over time. The arrow keys step through the frames.",
        }, this.canvas, this.cursor);
        fill(element.querySelector(".legend"), {}, ladder.rungs.map(rung => this.makeToggle(rung)))
            .after(this.plot);
        this.listen();
        view.charts.push(this);
    }

    get shown() {
        return this.ladder.rungs.filter(rung => !this.view.hidden.has(rung));
    }

    makeToggle(rung) {
        const { hidden } = this.view;
        const toggle = button({}, () => {
            if (!hidden.delete(rung))
                hidden.add(rung);
            this.view.draw();
        }, swatch(rung.place), nameOf(rung.name));

        this.toggles.set(rung, toggle);
        return toggle;
    }

    x(position) {
        const { from, to } = this.view;

        return this.left + (position - from) / (to - from) * (this.right - this.left);
    }

    y(rung, score) {
        return this.panelOf.get(rung).y(score);
    }

    positionAt(x) {
        const { from, to } = this.view;

        return from + (x - this.left) / (this.right - this.left) * (to - from);
    }

    pointerX(event) {
        const x = event.clientX - this.plot.getBoundingClientRect().left;

        return Math.min(Math.max(x, this.left), this.right);
    }

    /* The frames in one column of pixels, and in `reach` more on either side. */
    framesAt(rung, x, reach = 0) {
        const left = Math.floor(x);

        return [left - reach, left + 1 + reach].map(edge => frameFrom(rung, this.positionAt(edge)));
    }

    isCrowded(rung) {
        const [first, end] = this.view.framesOf(rung);

        return end - first > 2 * (this.right - this.left);
    }

    /* Divides the plot into panels: one for all rungs, or a row for each. */
    layOut() {
        const { view, shown } = this, hasRows = view.hasRows && shown.length > 0;
        const rowHeight = Math.max(ROW_HEIGHT, 3 * ROW_HEIGHT / shown.length);
        const strip = this.strip = new CodingStrip(this, view.showsCoding ? shown : []);

        this.plot.style.height = `calc(${strip.height}px + ` +
            (hasRows ? `${shown.length * rowHeight + AXIS_HEIGHT}px)` : "var(--plot-height))");
        this.bottom = this.plot.clientHeight - AXIS_HEIGHT;
        this.panels = hasRows
            ? shown.map((rung, i) => new Panel([rung], view.axisFor([rung], 3),
                                               i * rowHeight + ROW_HEADING, (i + 1) * rowHeight))
            : [new Panel(shown, view.axis, 8, this.bottom - strip.height)];
        this.panelOf =
            new Map(this.panels.flatMap(panel => panel.rungs.map(rung => [rung, panel])));
        this.left = Math.round(Math.max(...this.panels.map(panel => panel.axis.labelWidth)));
        this.right = this.plot.clientWidth - 6;
    }

    draw() {
        this.layOut();

        const { clientWidth: width, clientHeight: height } = this.plot;
        const style = getComputedStyle(this.plot), context = this.canvas.getContext("2d");
        const paint = name => {
            context.fillStyle = context.strokeStyle = style.getPropertyValue(name);
        };
        const eachRung = action => this.shown.forEach(rung => {
            paint(`--series-${rung.place % NB_COLOURS}`);
            action(rung);
        });

        this.toggles.forEach((toggle, rung) =>
            toggle.setAttribute("aria-pressed", this.panelOf.has(rung)));
        if (!width)
            return;
        this.canvas.width = Math.round(width * devicePixelRatio);
        this.canvas.height = Math.round(height * devicePixelRatio);
        context.scale(devicePixelRatio, devicePixelRatio);
        context.font = `12px ${style.fontFamily}`;
        for (const panel of this.panels)
            this.drawGrid(context, panel, paint);
        this.drawTimeAxis(context);

        context.beginPath();
        context.rect(this.left - 4, 0, this.right - this.left + 8, this.bottom + 5);
        context.clip();
        context.lineJoin = context.lineCap = "round";
        context.lineWidth = this.shown.some(rung => this.isCrowded(rung)) ? 1 : 1.6;
        if (this.shown.every(rung => rung.stretch))
            context.lineWidth = 3.5;
        eachRung(rung => this.isCrowded(rung) && this.drawRanges(context, rung));
        eachRung(rung => this.drawLine(context, this.isCrowded(rung) ? this.columnMeans(rung)
                                                                     : this.framePoints(rung)));
        eachRung(rung => this.strip.draw(context, rung));
        this.strip.drawLabels(context, paint);
        if (this.view.showsWindows)
            eachRung(rung => drawWindows(context, this, rung));
        eachRung(rung => drawMarks(context, this, rung));
        if (charted.isOwn)
            eachRung(rung => this.drawMoments(context, rung, style.getPropertyValue("--card")));
    }

    drawGrid(context, panel, paint) {
        const { top, bottom, rungs } = panel;

        if (this.view.hasRows && rungs.length) {
            paint("--page");
            context.fillRect(this.left, top, this.right - this.left, bottom - top);
            paint("--text");
            context.textAlign = "left";
            context.fillText(shorten(rungs[0].name, MAX_NAME_LENGTH), this.left, top - 6);
        }
        context.textAlign = "right";
        for (const [score, text] of panel.axis.ticks) {
            paint("--line");
            context.fillRect(this.left, Math.round(panel.y(score)), this.right - this.left, 1);
            paint("--faint");
            context.fillText(text, this.left - 8, panel.y(score) + 4);
        }
    }

    drawTimeAxis(context) {
        const { from, to } = this.view;

        context.textAlign = "center";
        for (const [position, text] of positionTicks(from, to, this.right - this.left)) {
            const x = Math.round(this.x(position)), reach = context.measureText(text).width / 2;

            context.fillRect(x, this.bottom, 1, 5);
            if (x + reach < this.right + 6)
                context.fillText(text, Math.max(x, reach), this.bottom + 19);
        }
    }

    /* From the worst frame of each column to its best, so that no dip is averaged away. */
    drawRanges(context, rung) {
        context.globalAlpha = 0.5;
        for (let x = this.left; x <= this.right; x++) {
            const { worst, best } = extremes(rung.scores, ...this.framesAt(rung, x));
            const [from, to] = [best, worst].map(frame => this.y(rung, rung.scores[frame]));

            if (worst >= 0)
                context.fillRect(x, from, 1, to - from);
        }
        context.globalAlpha = 1;
    }

    /* An excerpt has only extremes, whose mean would mislead. */
    *columnMeans(rung) {
        for (let x = this.left; x <= this.right && !rung.stretch; x++) {
            const [first, end] = this.framesAt(rung, x);

            if (first < end)
                yield [x + 0.5, this.y(rung, meanOf(rung.scores, first, end))];
        }
    }

    /* Nothing is known between the frames of an excerpt, so no line joins them. */
    *framePoints(rung) {
        const [first, end] = this.view.framesOf(rung);

        for (let i = first; i < end; i++) {
            yield [this.x(rung.positions[i]), this.y(rung, rung.scores[i])];
            if (rung.stretch)
                yield [0, NaN];
        }
    }

    /* A frame without a score leaves a gap, and one that stands alone a dot. */
    drawLine(context, points) {
        let isBroken = true;

        context.beginPath();
        for (const [x, y] of points) {
            if (isBroken)
                context.moveTo(x - 0.5, y);
            context.lineTo(x, y);
            isBroken = Number.isNaN(y);
        }
        context.stroke();
    }

    drawMoments(context, rung, outline) {
        context.strokeStyle = outline;
        rung.moments.forEach(({ frame }, rank) => {
            context.beginPath();
            context.arc(this.x(rung.positions[frame]), this.y(rung, rung.scores[frame]),
                        rank ? 3.5 : 5, 0, 2 * Math.PI);
            context.fill();
            context.stroke();
        });
    }

    placeCursor(from, to) {
        this.cursor.hidden = false;
        this.cursor.style.left = `${Math.min(from, to)}px`;
        this.cursor.style.width = `${Math.max(Math.abs(to - from), 1)}px`;
    }

    /* Where a pixel holds many frames, the worst of the rendition nearest to the pointer. */
    pick(x, y) {
        const panel = this.panels.find(({ bottom }) => y <= bottom) ?? this.panels.at(-1);
        const candidates = panel.rungs.map(rung => {
            const { worst, best } = extremes(rung.scores, ...this.framesAt(rung, x, SNAP));
            const isCrowded = worst >= 0 && this.isCrowded(rung);
            const frame = isCrowded ? worst : nearestFrame(rung, this.positionAt(x));
            const [a, b] = [frame, isCrowded ? best : frame]
                .map(i => this.y(rung, rung.scores[i]) - y);
            const distance = Math.abs(this.x(rung.positions[frame]) - x) +
                (a * b < 0 ? 0 : Math.min(Math.abs(a), Math.abs(b)));

            return { rung, frame, distance: Number.isNaN(distance) ? Number.MAX_VALUE : distance };
        });

        return candidates.sort((a, b) => a.distance - b.distance)[0];
    }

    showFrame(chosen, frame, clientY) {
        const position = chosen.positions[frame], x = this.x(position);
        const box = this.plot.getBoundingClientRect();
        const row = rung => {
            const own = rung === chosen ? frame : nearestFrame(rung, position);
            const reach = rung.stretch ? frameSpacing(rung.whole) / 2 : frameSpacing(rung);
            const isThere = Math.abs(rung.positions[own] - position) <= reach;

            return html("tr", { class: rung === chosen ? "chosen" : "" },
                        html("th", {}, swatch(rung.place), nameOf(rung.name)),
                        html("td", {}, formatScore(isThere ? rung.scores[own] : NaN, charted.decimals)),
                        [this.view.showsWindows && describeWindow(rung, own),
                         this.strip.describe(rung, position)]
                            .map(text => text && html("td", { class: "aside" }, text)));
        };

        this.current = { rung: chosen, frame };
        this.placeCursor(x, x);
        showTooltip(box.left + x, clientY ?? box.top + this.panelOf.get(chosen).top,
                    html("p", {}, strong(formatPlace(chosen, frame)),
                         chosen.times && ` · frame ${chosen.numbers[frame]}`),
                    html("table", {}, this.shown.map(row)), describeMarks(this, x));
    }

    hideFrame() {
        this.cursor.hidden = true;
        hideTooltip();
    }

    showMoment(rung, { frame, first, last }) {
        const { positions } = rung.whole;
        const margin = Math.max(positions[last] - positions[first], 60 * frameSpacing(rung.whole));

        this.view.hidden.delete(rung);
        this.view.zoom(positions[first] - margin, positions[last] + margin);
        this.plot.focus({ preventScroll: true });
        this.showFrame(rung, nearestFrame(rung, positions[frame]));
    }

    step(frames) {
        const { view } = this;
        const rung = this.shown.includes(this.current?.rung) ? this.current.rung : this.shown[0];

        if (!rung)
            return;
        const wanted = rung === this.current?.rung ? this.current.frame + frames
                                                   : frameFrom(rung, view.from);
        const frame = Math.min(Math.max(wanted, 0), rung.count - 1);
        const position = rung.positions[frame], reach = (view.to - view.from) / 2;
        if (position < view.from || position > view.to)
            view.zoom(position - reach, position + reach);
        this.showFrame(rung, frame);
    }

    listen() {
        const on = (type, listener) => this.plot.addEventListener(type, listener);
        const isDragged = event => Math.abs(this.pointerX(event) - this.dragStart) >= LEAST_DRAG;
        const follow = event => {
            const y = event.clientY - this.plot.getBoundingClientRect().top;
            const picked = this.pick(this.pointerX(event), y);

            if (isDragged(event)) {
                hideTooltip();
                this.placeCursor(this.dragStart, this.pointerX(event));
            } else if (picked) {
                this.showFrame(picked.rung, picked.frame, event.clientY);
            }
        };

        on("pointerdown", event => {
            if (event.button)
                return;
            this.dragStart = this.pointerX(event);
            this.plot.setPointerCapture(event.pointerId);
            follow(event);
        });
        on("pointermove", follow);
        on("pointerup", event => {
            const ends = [this.dragStart, this.pointerX(event)].map(x => this.positionAt(x));

            if (isDragged(event)) {
                this.hideFrame();
                this.view.zoom(Math.min(...ends), Math.max(...ends));
            }
            this.dragStart = undefined;
        });
        on("pointercancel", () => {
            this.dragStart = undefined;
            this.hideFrame();
        });

        /* A finger leaves as soon as it has tapped. */
        on("pointerleave", event => event.pointerType === "touch" || this.hideFrame());
        on("blur", () => this.hideFrame());
        addEventListener("scroll", hideTooltip);
        on("dblclick", () => this.view.reset());
        on("keydown", event => {
            const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];

            if (direction) {
                event.preventDefault();
                this.step(event.shiftKey ? 25 * direction : direction);
            } else if (event.key === "Escape") {
                this.hideFrame();
                this.view.reset();
            }
        });
    }
}
