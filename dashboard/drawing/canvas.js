export function themeOf(node) {
  const style = getComputedStyle(node);
  const read = (name) => style.getPropertyValue(`--st-${name}`).trim();
  return { ink: read("text-color"), paper: read("background-color"), font: style.fontFamily };
}

// A 2-D context that measures in CSS pixels and knows the theme.
export function newPen(width, height, theme) {
  const canvas = document.createElement("canvas");
  const density = Math.max(devicePixelRatio, 1);
  canvas.width = Math.round(width * density);
  canvas.height = Math.round(height * density);
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const pen = canvas.getContext("2d");
  pen.scale(density, density);
  pen.font = `12px ${theme.font}`;
  pen.lineJoin = "round";
  pen.imageSmoothingQuality = "medium";
  return Object.assign(pen, { theme });
}

export function stroke(pen, path, color, width = 1, alpha = 1) {
  pen.save();
  Object.assign(pen, { strokeStyle: color, lineWidth: width, globalAlpha: alpha });
  pen.stroke(path);
  pen.restore();
}

export function fill(pen, path, color, alpha = 1) {
  Object.assign(pen, { fillStyle: color, globalAlpha: alpha });
  pen.fill(path);
  pen.globalAlpha = 1;
}

// White on black shows on any picture.
export function outline(pen, path, width = 2, color = "#fff") {
  stroke(pen, path, "#000", width + 2, 0.7);
  stroke(pen, path, color, width);
}

export function rectangle(x, y, width, height, radius = 0) {
  const path = new Path2D();
  path.roundRect(x, y, width, height, radius);
  return path;
}

export function circle(x, y, radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

export function polyline(points) {
  const path = new Path2D();
  for (const [x, y] of points) path.lineTo(x, y);
  return path;
}

export function write(pen, text, x, y, options = {}) {
  const {
    align = "center",
    alpha = 0.72,
    color = pen.theme.ink,
    width,
    bold,
    size = 12,
    turn,
  } = options;
  pen.save();
  pen.font = `${bold ? 600 : 400} ${size}px ${pen.theme.font}`;
  Object.assign(pen, {
    textAlign: align,
    textBaseline: "middle",
    fillStyle: color,
    globalAlpha: alpha,
  });
  pen.translate(x, y);
  if (turn) pen.rotate(turn);
  pen.fillText(width === undefined ? text : shortened(pen, text, width), 0, 0);
  pen.restore();
}

export const textWidth = (pen, text) => pen.measureText(text).width;

function shortened(pen, text, width) {
  if (textWidth(pen, text) <= width) return text;
  let kept = text.slice(0, 200);
  while (kept && textWidth(pen, `${kept}…`) > width) kept = kept.slice(0, -1);
  return kept && `${kept.trimEnd()}…`;
}

// The words of `text` in lines no wider than `width`, as far as the words allow.
export function wrapped(pen, text, width) {
  const lines = [];
  for (const word of text.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && textWidth(pen, longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

export const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

export function inkOn([red, green, blue]) {
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140 ? "#111" : "#fff";
}

export function within(box, x, y) {
  return x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
}

// The largest box of the picture's shape, centred in `room`.
export function fitted(picture, room) {
  const scale = Math.min(room.width / picture.width, room.height / picture.height);
  const [width, height] = [picture.width, picture.height].map((side) =>
    Math.max(Math.round(side * scale), 2),
  );
  const x = Math.round(room.x + (room.width - width) / 2);
  return { x, y: Math.round(room.y + (room.height - height) / 2), width, height };
}

// A tiny picture keeps crisp pixels; a hairline keeps a white or black one apart from the page.
export function drawPicture(pen, picture, { x, y, width, height }) {
  pen.imageSmoothingEnabled = width < 3 * picture.width;
  pen.drawImage(picture, x, y, width, height);
  stroke(pen, rectangle(x + 0.5, y + 0.5, width - 1, height - 1), pen.theme.ink, 1, 0.16);
}
