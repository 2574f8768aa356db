// The charts of a Function's calls, errors and latency.

import { follow } from '../lib/api.js';
import { h, render } from '../lib/dom.js';
import { inventory } from '../lib/inventory.js';
import { duration, number } from '../lib/format.js';
import { setQuery } from '../lib/router.js';
import { card, notice, note, select } from './basics.js';
import { chart } from './chart.js';

const SAMPLED = [['300', '5 minutes'], ['900', '15 minutes'], ['3600', 'hour']];
const STORED = [['3600', 'hour'], ['21600', '6 hours'], ['86400', 'day'], ['604800', 'week']];

export function trafficPanel(target, query, signal) {
  const hasPrometheus = inventory.session.hasPrometheus;
  const spans = hasPrometheus ? STORED : SAMPLED;
  const [span] = spans.find(([seconds]) => seconds === query.span) ?? spans[0];
  const [charts, notes] = [h('div.charts', { tabindex: 0, role: 'group', 'aria-label': 'Charts' }), h('div')];
  let [points, marks, pointed] = [[], [], null];

  function draw() {
    if (!points.length) return;
    const column = (index) => points.map((each) => each[index]);
    const common = { times: column(0), marks, pointed };
    const line = (label, tone, index) => ({ label, tone, values: column(index) });
    render(
      charts,
      chart({ ...common, title: 'Calls', format: number, series: [line('a second', 'busy', 1)] }),
      chart({ ...common, title: 'Errors', format: number, series: [line('a second', 'bad', 2)] }),
      chart({ ...common, title: 'Latency', format: duration, series: [line('median', 'good', 3), line('p95', 'held', 4)] }),
    );
  }

  function point(index) {
    pointed = index === null ? null : Math.max(0, Math.min(Math.round(index), points.length - 1));
    draw();
  }

  charts.onpointermove = ({ target: under, clientX }) => {
    const box = under.closest('.plot')?.getBoundingClientRect();
    point(box ? ((clientX - box.left) / box.width) * (points.length - 1) : null);
  };
  charts.onpointerleave = charts.onblur = () => point(null);
  charts.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) point((pointed ?? points.length) + step);
  };

  const origin = hasPrometheus
    ? 'From Prometheus. Errors are exceptions. Dashed lines mark rollouts.'
    : 'Sampled since this Function was first opened here. Dashed lines mark rollouts.';
  follow('traffic', { ...target, span: Number(span) }, {
    signal,
    onError: (error) => render(notes, notice(error.message, 'warn')),
    onMessage: (message) => {
      points = message.points;
      render(notes, message.note ? notice(message.note, 'warn') : note(origin));
      draw();
    },
  });

  const choices = spans.map(([seconds, text]) => [seconds, `Last ${text}`]);
  return {
    element: card('Traffic', [charts, notes], select('Time shown', choices, span, (chosen) => setQuery({ span: chosen }))),
    mark(history) {
      marks = history.filter((each) => each.servedAt).map(({ id, servedAt }) => ({ id, at: Date.parse(servedAt) / 1000 }));
      draw();
    },
  };
}
