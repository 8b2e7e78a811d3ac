"""A stand-in for a Slack webhook, on loopback."""

import time
from collections import deque

from support.loopback import LoopbackService


class Webhook(LoopbackService):
    """Takes every message, once the statuses in `refusals` are used up."""

    def __init__(self):
        super().__init__("/services/made-up-token")
        self.messages = []
        self.arrivals = []
        self.refusals = deque()

    @property
    def headers(self):
        return [message["blocks"][0]["text"]["text"].split(":")[0] for message in self.messages]

    def handle_post(self, exchange):
        self.arrivals.append(time.monotonic())
        status = self.refusals.popleft() if self.refusals else 200
        if status == 200:
            self.messages.append(exchange.body)
        exchange.reply(status, "ok", {"Retry-After": "1"})
