// Turns one subscription's frames into whole, current messages. See "Staying in step" in docs/reference/live.md.

export class MessageJoiner {
  #parts = new Map();
  #latest = { version: -Infinity };

  /** Returns the message that this frame completes, or null. Only for message types that carry the whole list. */
  take(frame) {
    if (frame.version < this.#latest.version) return null;
    if (frame.version !== this.#latest.version || frame.type !== this.#latest.type) this.#parts.clear();
    this.#latest = frame;
    this.#parts.set(frame.part ?? 1, frame);
    if (this.#parts.size < (frame.parts ?? 1)) return null;

    const [message, ...rest] = [...this.#parts].sort(([a], [b]) => a - b).map(([, part]) => part);
    for (const [field, value] of rest.flatMap(Object.entries)) {
      if (Array.isArray(value)) message[field] = [...(message[field] ?? []), ...value];
    }
    this.#parts.clear();
    return message;
  }
}
