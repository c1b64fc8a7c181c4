// Usage: BOOTSTRAP produce|consume NAME, where NAME is both the topic and the group.
// Produces the key:value lines of its input, or prints values until SIGTERM.

const { once } = require("node:events");
const { text } = require("node:stream/consumers");
const { Kafka } = require("kafkajs");

// KafkaJS logs to the console, and standard output is for the values alone.
globalThis.console = new console.Console(process.stderr);

const [bootstrap, role, name] = process.argv.slice(2);
const kafka = new Kafka({ brokers: bootstrap.split(",") });

async function produce() {
  const lines = (await text(process.stdin)).trim().split("\n");
  const messages = lines.map((line) => line.split(":")).map(([key, value]) => ({ key, value }));
  const producer = kafka.producer();
  await producer.connect();
  await producer.send({ topic: name, messages });
  await producer.disconnect();
}

async function consume() {
  const stopped = once(process, "SIGTERM");
  const consumer = kafka.consumer({ groupId: name });
  await consumer.connect();
  await consumer.subscribe({ topics: [name] });
  await consumer.run({
    eachMessage: async ({ message }) => process.stdout.write(`${message.value}\n`),
  });
  await stopped;
  await consumer.disconnect();
}

({ produce, consume })[role]();
