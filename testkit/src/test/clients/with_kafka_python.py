"""Usage: BOOTSTRAP produce|consume NAME, where NAME is both the topic and the group.

Produces the key:value lines of its input, or prints values until SIGTERM.
"""

import signal
import sys
import threading

from kafka import KafkaConsumer, KafkaProducer


def produce(bootstrap: str, name: str) -> None:
    producer = KafkaProducer(bootstrap_servers=bootstrap)
    records = [line.strip().split(b":") for line in sys.stdin.buffer]
    for sent in [producer.send(name, key=key, value=value) for key, value in records]:
        sent.get()
    producer.close()


def consume(bootstrap: str, name: str) -> None:
    stopped = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopped.set())
    consumer = KafkaConsumer(name, bootstrap_servers=bootstrap, group_id=name)
    while not stopped.is_set():
        for records in consumer.poll(timeout_ms=100).values():
            for record in records:
                print(record.value.decode(), flush=True)
    consumer.close()


if __name__ == "__main__":
    {"produce": produce, "consume": consume}[sys.argv[2]](sys.argv[1], sys.argv[3])
