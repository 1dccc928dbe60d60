import { make } from "../components/base.js";

const VEIL_LINGERS_MS = 250;

export default function ({ parentElement: root, data, setTriggerValue }) {
  root.listening?.abort();
  const listening = (root.listening = new AbortController());
  const listen = (type, handle) => document.addEventListener(type, handle, { signal: listening.signal });
  root.veil ??= root.appendChild(make("div.veil", { popover: "manual" }, "Drop the picture to search with it"));

  const send = (file) => {
    const refuse = () => setTriggerValue("event", { name: file.name });
    if (file.size > data.maxBytes) return refuse();
    const reader = new FileReader();
    reader.onload = () => setTriggerValue("event", { name: file.name, uri: reader.result });
    reader.onerror = refuse;
    reader.readAsDataURL(file);
  };
  // The upload dialog has a drop zone of its own.
  const ours = (event) =>
    event.dataTransfer.types.includes("Files") && !event.target.closest?.('[data-testid="stFileUploader"]');

  listen("dragover", (event) => {
    if (!ours(event)) return;
    event.preventDefault();
    root.veil.togglePopover(true);
    clearTimeout(root.lingering);
    root.lingering = setTimeout(() => root.veil.isConnected && root.veil.togglePopover(false), VEIL_LINGERS_MS);
  });
  listen("drop", (event) => {
    if (!ours(event)) return;
    event.preventDefault();
    if (event.dataTransfer.files.length) send(event.dataTransfer.files[0]);
  });
  listen("paste", ({ clipboardData: { files } }) => files.length && send(files[0]));
  return () => listening.abort();
}
