const LONGEST_WAIT_MS = 1500;

/**
 * Builds a tool once and keeps it while the user works on it.
 *
 * `build(data, send)` returns `{node, show(data)}`. While the page is answering one value, only
 * the newest of those that follow is held back, so a drag is neither queued nor starved.
 * `show` is called only for data that is not an echo of what the tool sent.
 */
export function liveTool({ parentElement: root, data, setTriggerValue }, build) {
  root.trigger = (value) => setTriggerValue("event", value);
  if (!root.tool) {
    const answered = () => {
      clearTimeout(root.awaiting);
      const held = root.held;
      root.awaiting = root.held = undefined;
      if (held !== undefined) send(held);
    };
    const send = (value) => {
      if (root.awaiting) return void (root.held = value);
      root.awaiting = setTimeout(answered, LONGEST_WAIT_MS);
      root.trigger({ value });
    };
    root.tool = { ...build(data, send), answered };
    root.append(root.tool.node);
  } else if (root.signature === JSON.stringify(data)) {
    return;
  }
  const echo = root.signature && (root.awaiting || root.tool.node.matches(":active"));
  root.signature = JSON.stringify(data);
  if (!echo) root.tool.show(data);
  root.tool.answered();
}

/** Where the pointer is on `node`, from 0 to 1 each way. */
export function pointOn(node, { clientX, clientY }) {
  const box = node.getBoundingClientRect();
  return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
}

/** `start(point)` returns `{move(point), end()}` for the drag that begins there. */
export function onDrag(node, start) {
  node.onpointerdown = (down) => {
    if (down.button !== 0) return;
    node.setPointerCapture(down.pointerId);
    const drag = start(pointOn(node, down));
    node.onpointermove = (event) => drag.move(pointOn(node, event));
    node.onlostpointercapture = () => {
      node.onpointermove = null;
      drag.end();
    };
  };
}

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
