"""Card payments for a small shop."""

MAX_ATTEMPTS = 3


def retry_payment(gateway, order):
    for _ in range(MAX_ATTEMPTS):
        try:
            return gateway.charge(order.total_cents, idempotency_key=order.id)
        except TimeoutError:
            continue
    raise TimeoutError(f"the gateway did not answer for order {order.id}")
