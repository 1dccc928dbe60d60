import { channels, drawPicture, outline, stroke, within } from "../drawing/canvas.js";
import { extent, least } from "../drawing/numbers.js";

// Each cell's region, from the packing in encoding.py; -1 is no region.
export async function unpackRegions({ packed, bytes }) {
  const deflated = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const inflated = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const Cells = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[bytes];
  return new Int32Array(new Cells(await new Response(inflated).arrayBuffer())).map(
    (cell) => cell - 1,
  );
}

// Numbered regions stretched over a picture that is drawn in `box`.
export function regionsOver(overlay, picture, box, pen) {
  const { rows, columns, cells } = overlay.regions;
  const [cellWidth, cellHeight] = [box.width / columns, box.height / rows];
  // Blocks may come as a small table or pixel by pixel.
  const coarse = Math.min(cellWidth, cellHeight) >= 5 || distinctRows(cells, columns) < rows / 4;
  const center = (cell) => [
    box.x + ((cell % columns) + 0.5) * cellWidth,
    box.y + (Math.floor(cell / columns) + 0.5) * cellHeight,
  ];
  const tints = overlay.colors?.map(channels);
  const areas = new Map();
  for (const region of cells) if (region >= 0) areas.set(region, (areas.get(region) ?? 0) + 1);
  const items = [...areas.keys()].sort((a, b) => a - b);
  const [smallest, largest] = extent(areas.values());
  const isGrid = coarse && items.length > 3 && largest < 1.5 * smallest;
  const blocky = isGrid || (coarse && cellWidth < 5);
  const anchors = new Map();

  function wash(colorOf) {
    const layer = new ImageData(columns, rows);
    const pixels = new Uint32Array(layer.data.buffer);
    const packed = new Map(
      [-1, ...items].map((region) => [
        region,
        new Uint32Array(Uint8Array.from(colorOf(region) ?? [0, 0, 0, 0]).buffer)[0],
      ]),
    );
    for (let cell = 0; cell < cells.length; cell++) pixels[cell] = packed.get(cells[cell]);
    const canvas = Object.assign(document.createElement("canvas"), {
      width: columns,
      height: rows,
    });
    canvas.getContext("2d").putImageData(layer, 0, 0);
    pen.imageSmoothingEnabled = cellWidth < 2;
    pen.drawImage(canvas, box.x, box.y, box.width, box.height);
  }

  function borders(parted) {
    const path = new Path2D();
    const at = (row, column) =>
      row < 0 || column < 0 || row === rows || column === columns
        ? -1
        : cells[row * columns + column];
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const [x, y] = [box.x + column * cellWidth, box.y + row * cellHeight];
        if (row < rows && parted(at(row, column - 1), at(row, column))) {
          path.moveTo(x, y);
          path.lineTo(x, y + cellHeight);
        }
        if (column < columns && parted(at(row - 1, column), at(row, column))) {
          path.moveTo(x, y);
          path.lineTo(x + cellWidth, y);
        }
      }
    }
    return path;
  }

  // A pixel-by-pixel map of many colours would be nothing but outline.
  const outlined = coarse || (!tints && changes(cells) < 12 * rows);
  const allBorders = outlined && borders((one, other) => one !== other);

  return {
    items,
    columns: isGrid ? new Set(cells.subarray(0, columns).filter((region) => region >= 0)).size : 1,
    itemAt(x, y) {
      if (!within(box, x, y)) return null;
      const region =
        cells[Math.floor((y - box.y) / cellHeight) * columns + Math.floor((x - box.x) / cellWidth)];
      return region >= 0 ? region : null;
    },
    // The region's own cell that is nearest its centre of mass.
    anchor(region) {
      if (!anchors.has(region)) {
        const own = [];
        cells.forEach((other, cell) => other === region && own.push(center(cell)));
        const [x, y] = own.reduce(
          (total, point) => [total[0] + point[0] / own.length, total[1] + point[1] / own.length],
          [0, 0],
        );
        anchors.set(
          region,
          least(own, (point) => Math.hypot(point[0] - x, point[1] - y)) ?? center(0),
        );
      }
      return anchors.get(region);
    },
    paint(lit, { tint = 0.62, lines = 0.8 } = {}) {
      drawPicture(pen, picture, box);
      const singled = lit !== null && (items.includes(lit) || !coarse);
      const tinted = tints && tint > 0;
      if (tinted)
        wash((region) => (tints[region] && region !== lit ? [...tints[region], 255 * tint] : null));
      if (allBorders) {
        stroke(pen, allBorders, "#000", 2, 0.25 * lines);
        stroke(pen, allBorders, "#fff", 1, singled ? lines / 2 : lines);
      }
      if (!singled) return;
      // One block needs only a frame; a scattered region needs the rest dimmed.
      const veil = !tints && blocky ? 40 : tinted ? 125 : coarse ? 150 : 200;
      wash((region) => (region === lit ? null : [16, 18, 24, veil]));
      pen.lineCap = "square";
      if (outlined)
        outline(
          pen,
          borders((one, other) => (one === lit) !== (other === lit)),
        );
      pen.lineCap = "butt";
    },
  };
}

function distinctRows(cells, columns) {
  let count = 1;
  for (let start = columns; start < cells.length; start += columns) {
    count += cells
      .subarray(start, start + columns)
      .some((region, column) => region !== cells[start - columns + column]);
  }
  return count;
}

function changes(cells) {
  let count = 0;
  for (let cell = 1; cell < cells.length; cell++) count += cells[cell] !== cells[cell - 1];
  return count;
}
