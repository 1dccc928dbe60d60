"""Running Streamlit: on loopback only, with nothing sent anywhere, and in our colours."""

import gc
import importlib
from pathlib import Path

from streamlit import net_util
from streamlit.web import cli

from cbir.datasets import Dataset

# Flags beat every configuration file and environment variable.
_SETTINGS = {
    "server.baseUrlPath": "",
    "server.headless": True,
    "server.showEmailPrompt": False,
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.enableStaticServing": False,
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "minimal",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": "false",
    "global.developmentMode": False,
    "logger.level": "warning",
    "logger.hideWelcomeMessage": True,
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # a full collection after each click takes longer than the click
    "theme.baseFontSize": 15,
    "theme.baseRadius": "7px",
    "theme.light.primaryColor": "#5558e8",
    "theme.light.backgroundColor": "#ffffff",
    "theme.light.secondaryBackgroundColor": "#f3f4f7",
    "theme.light.textColor": "#1d2030",
    "theme.light.borderColor": "#dfe1e8",
    "theme.dark.primaryColor": "#7679f5",
    "theme.dark.backgroundColor": "#13151b",
    "theme.dark.secondaryBackgroundColor": "#20232d",
    "theme.dark.textColor": "#e8e9ef",
    "theme.dark.borderColor": "#323644",
}

given_dataset: Dataset | None = None
"""The one named on the command line."""


def run(host: str, port: int, dataset: Dataset | None) -> None:
    """Serve the dashboard until the process is stopped."""
    global given_dataset
    given_dataset = dataset
    # Now, so that the browser never waits on a blank page, and no later collection walks over it.
    importlib.import_module(".views.compare", __package__)
    gc.freeze()
    # Streamlit would ask a web service for this machine's address when a foreign page connects.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    settings = {**_SETTINGS, "server.address": host, "server.port": port}
    flags = [f"--{name}={value}" for name, value in settings.items()]
    flags += [f"--server.allowedHosts={name}" for name in (host, "localhost")]
    cli.main(["run", str(Path(__file__).with_name("app.py")), *flags], prog_name="streamlit")
