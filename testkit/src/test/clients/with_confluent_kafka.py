"""Usage: BOOTSTRAP produce|consume NAME, where NAME is both the topic and the group.

Produces the key:value lines of its input, or prints values until SIGTERM.
"""

import signal
import sys
import threading

from confluent_kafka import Consumer, KafkaError, KafkaException, Producer


def check(error: KafkaError | None) -> None:
    if error:
        raise KafkaException(error)


def produce(bootstrap: str, name: str) -> None:
    producer = Producer({"bootstrap.servers": bootstrap})
    for line in sys.stdin.buffer:
        key, value = line.strip().split(b":")
        producer.produce(name, key=key, value=value, on_delivery=lambda error, _: check(error))
    producer.flush()


def consume(bootstrap: str, name: str) -> None:
    stopped = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopped.set())
    consumer = Consumer({"bootstrap.servers": bootstrap, "group.id": name})
    consumer.subscribe([name])
    while not stopped.is_set():
        record = consumer.poll(0.1)
        if record is not None:
            check(record.error())
            print(record.value().decode(), flush=True)
    consumer.close()


if __name__ == "__main__":
    {"produce": produce, "consume": consume}[sys.argv[2]](sys.argv[1], sys.argv[3])
