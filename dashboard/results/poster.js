// The comparison as one PNG. The browser draws it, since only it has a font for every name.
const TILE = { width: 176, height: 132, gap: 8 };
const MARGIN = 40;
const QUERY_WIDTH = 360;
const HEAD_WIDTH = 250;
const RULER_HEIGHT = 34;
const MOST_COLUMNS = 20;
const INK = { text: "#1d2030", muted: "#646878", raised: "#f3f4f7", right: "#14894e", wrong: "#d63a31" };

export async function savePoster(data, font) {
  const { poster, pictures } = data;
  const rows = data.rows.filter((row) => row.ranks);
  const [query, ...images] = await Promise.all([poster, ...pictures].map(decoded));
  const count = Math.max(1, ...rows.map((row) => row.results.length));
  const columns = Math.min(count, MOST_COLUMNS);
  const rowHeight = Math.ceil(count / columns) * (TILE.height + TILE.gap) + TILE.gap;
  const headLeft = 2 * MARGIN + QUERY_WIDTH;
  const left = (place) => headLeft + HEAD_WIDTH + (place % columns) * (TILE.width + TILE.gap);
  const top = MARGIN + RULER_HEIGHT;

  const canvas = document.createElement("canvas");
  canvas.width = left(columns - 1) + TILE.width + MARGIN;
  canvas.height = top + Math.max(rows.length * rowHeight, QUERY_WIDTH + 190) + MARGIN / 2;
  const pen = canvas.getContext("2d");
  const box = (color, ...place) => ((pen.fillStyle = color), pen.fillRect(...place));
  const write = (text, x, y, width, style, color = INK.muted) => {
    Object.assign(pen, { font: `${style} ${font}`, fillStyle: color });
    pen.fillText(text, x, y, width);
  };
  box("white", 0, 0, canvas.width, canvas.height);

  const queryHeight = Math.min(QUERY_WIDTH, (QUERY_WIDTH * query.height) / query.width);
  write("Query", MARGIN, top - 12, QUERY_WIDTH, "22px");
  paint(pen, query, MARGIN, top, QUERY_WIDTH, queryHeight);
  write(poster.name, MARGIN, top + queryHeight + 38, QUERY_WIDTH, "600 26px", INK.text);
  poster.lines.forEach((line, n) => write(line, MARGIN, top + queryHeight + 70 + 30 * n, QUERY_WIDTH, "22px"));
  for (let place = 0; place < columns; place++) {
    write(place + 1, left(place) + TILE.width / 2 - 8, top - 12, TILE.width, "22px");
  }

  rows.forEach((row, position) => {
    const y = top + position * rowHeight;
    const right = row.results.filter((number) => pictures[number].right).length;
    const notes = [...row.notes, data.labelled && `${right} of ${row.results.length} right`].filter(Boolean);
    const baseline = y + TILE.height / 2 + 9 - 14 * notes.length;
    box(row.color, headLeft, y, 7, rowHeight - 2 * TILE.gap);
    write(row.title, headLeft + 22, baseline, HEAD_WIDTH - 36, "600 28px", INK.text);
    notes.forEach((note, n) => write(note, headLeft + 22, baseline + 30 * (n + 1), HEAD_WIDTH - 36, "22px"));
    row.results.forEach((number, place) => {
      const tileTop = y + Math.floor(place / columns) * (TILE.height + TILE.gap);
      paint(pen, images[number], left(place), tileTop, TILE.width, TILE.height);
      const verdict = pictures[number].right;
      if (verdict !== null) badge(pen, verdict, left(place) + TILE.width - 33, tileTop + TILE.height - 33);
    });
  });

  const href = URL.createObjectURL(await new Promise((resolve) => canvas.toBlob(resolve)));
  Object.assign(document.createElement("a"), { href, download: "comparison.png" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function decoded({ uri }) {
  const image = Object.assign(new Image(), { src: uri });
  return uri ? image.decode().then(() => image) : null;
}

function paint(pen, image, x, y, width, height) {
  pen.fillStyle = INK.raised;
  pen.fillRect(x, y, width, height);
  if (!image) return;
  const scale = Math.min(width / image.width, height / image.height);
  const [drawnWidth, drawnHeight] = [image.width * scale, image.height * scale];
  pen.imageSmoothingQuality = "high";
  pen.drawImage(image, x + (width - drawnWidth) / 2, y + (height - drawnHeight) / 2, drawnWidth, drawnHeight);
}

function badge(pen, right, x, y) {
  pen.save();
  pen.translate(x, y);
  pen.scale(1.75, 1.75);
  Object.assign(pen, { fillStyle: right ? INK.right : INK.wrong, strokeStyle: "white", lineCap: "round" });
  pen.beginPath();
  pen.roundRect(0, 0, 16, 16, right ? 8 : 2);
  pen.fill();
  pen.stroke();
  pen.lineWidth = 2;
  pen.stroke(new Path2D(right ? "M4.3 8.4l2.5 2.5 4.9-5.4" : "M4.8 4.8l6.4 6.4m0-6.4l-6.4 6.4"));
  pen.restore();
}
