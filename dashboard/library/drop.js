import { make } from "../components/base.js";

const PART_BYTES = 50e6;
const INVITATION = "Drop pictures, a folder or an archive";
const INSTEAD = "Paste its path above instead: that copies nothing.";

class TooMuch extends Error {}

/** [path, File] for everything under the dropped entries, but hidden files. */
async function* filesUnder(entries) {
  for (const entry of entries) {
    if (entry.name.startsWith(".")) continue;
    if (entry.isFile) {
      yield [entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))];
      continue;
    }
    const reader = entry.createReader();
    const more = () => new Promise((...ends) => reader.readEntries(...ends));
    for (let batch = await more(); batch.length; batch = await more()) yield* filesUnder(batch);
  }
}

async function withinLimits(found, { maxBytes, maxFiles }) {
  const files = [];
  let bytes = 0;
  for await (const [path, file] of found) {
    if ((bytes += file.size) > maxBytes) throw new TooMuch(`${maxBytes / 1e9} GB`);
    if (files.push([path, file]) > maxFiles) throw new TooMuch(`${maxFiles.toLocaleString("en")} files`);
  }
  return files;
}

function upload(files) {
  const header = JSON.stringify(files.map(([path, file]) => [path, file.size]));
  const bundle = new Blob([header, "\n", ...files.map(([, file]) => file)]);
  const parts = new DataTransfer();
  for (let start = 0; start < bundle.size; start += PART_BYTES) {
    parts.items.add(new File([bundle.slice(start, start + PART_BYTES)], String(start)));
  }
  const carrier = document.querySelector(".st-key-drop_carrier input[type=file]");
  carrier.files = parts.files;
  carrier.dispatchEvent(new Event("change", { bubbles: true }));
}

const named = (files) => [...files].map((file) => [file.webkitRelativePath || file.name, file]);

function zone(limits) {
  const message = make("p", { role: "status" }, INVITATION);
  const say = (state, text) => {
    area.dataset.state = state;
    message.textContent = text;
  };
  const receive = async (found) => {
    if (area.dataset.state === "busy") return;
    try {
      say("busy", "Reading…");
      const files = await withinLimits(found, limits);
      if (!files.length) return say("refused", "There are no files in that.");
      say("busy", `Copying ${files.length.toLocaleString("en")} file${files.length > 1 ? "s" : ""}…`);
      upload(files);
    } catch (error) {
      const cause = error instanceof TooMuch ? `A drop may hold ${error.message}.` : "The browser cannot read that.";
      say("refused", `${cause} ${INSTEAD}`);
    }
  };
  const chooser = (text, attribute) => {
    const onchange = () => receive(named(input.files)).then(() => (input.value = ""));
    const input = make("input", { type: "file", hidden: true, [attribute]: true, onchange });
    return make("span", {}, input, make("button", { onclick: () => input.click() }, text));
  };
  const area = make(
    "div.zone",
    {
      ondragover: (event) => (event.preventDefault(), area.classList.add("over")),
      ondragleave: () => area.classList.remove("over"),
      ondrop: (event) => {
        event.preventDefault();
        area.classList.remove("over");
        const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
        receive(entries.length ? filesUnder(entries) : named(event.dataTransfer.files));
      },
    },
    message,
    make("div", {}, chooser("Choose files", "multiple"), chooser("Choose a folder", "webkitdirectory")),
  );
  return area;
}

export default function ({ parentElement: root, data }) {
  if (root.round === data.round) return;
  root.round = data.round;
  root.drawn?.remove();
  root.append((root.drawn = zone(data)));
}
