"""A server that watches sources, and the webhook that it alerts."""

import hashlib
import hmac
import json
import time

import yaml

from support.api import Api
from support.server import eventually

EVENT_SECRET = "shared-with-the-catalog"


def configure(store, platforms, hook=None, **settings):
    """Commits each of `platforms` as a source of that name. Returns the server's environment."""
    sources = [
        {"name": name, "type": each.type, "eventSecret": "${EVENTS}"} | each.settings | settings
        for name, each in platforms.items()
    ]
    alerts = [{"name": "hook", "type": "webhook", "url": hook.url, "attempts": 1}] if hook else []
    config = {"formatVersion": 1, "sources": sources, "alerts": alerts}
    (store.root / "weir.yaml").write_text(yaml.safe_dump(config))
    store.git("commit", "--allow-empty", "-qm", "Watch the sources", "weir.yaml")
    secrets = {key: value for each in platforms.values() for key, value in each.env.items()}
    return secrets | {"EVENTS": EVENT_SECRET}


def alerts_of(hook):
    return [json.loads(request.body) for request in hook.requests]


class Watching(Api):
    def finished(self, job):
        def done():
            now = self.read(f"/discovery/status/{job['job_id']}")
            return now if now["finishedAt"] else None

        return eventually(done, 60)

    def scan(self, source, **body):
        return self.finished(self.send(f"/discovery/scan?source={source}", body, 202))

    def jobs(self, source=""):
        return self.read(f"/discovery/jobs?source={source}")["jobs"]

    def await_quiet_scan(self, source):
        """A scheduled job that began after now has found nothing, and no alert is left to send."""
        last = max((job["job_id"] for job in self.jobs(source)), default=0)
        eventually(
            lambda: any(
                job["job_id"] > last and job["status"] == "succeeded" and not job["commit"]
                for job in self.jobs(source)
            ),
            60,
        )
        self.await_alerts()

    def await_alerts(self):
        eventually(lambda: all(a["status"] == "sent" for a in self.read("/alerts")["alerts"]))

    def event(self, body, status=202, secret=EVENT_SECRET, age=0):
        text, timestamp = json.dumps(body), str(int(time.time()) - age)
        mac = hmac.new(secret.encode(), f"{timestamp}.{text}".encode(), hashlib.sha256)
        headers = {"Weir-Timestamp": timestamp, "Weir-Signature": f"sha256={mac.hexdigest()}"}
        return self.call("POST", "/discovery/events", status, body, headers=headers)
