/** Runs `body` while an object has other values for some of its keys. */
export function replacing<T>(owner: object, values: object, body: () => T): T {
  const before = Reflect.ownKeys(values).map((key) => [key, Object.getOwnPropertyDescriptor(owner, key)] as const);
  Object.assign(owner, values);
  try {
    return body();
  } finally {
    for (const [key, property] of before) {
      if (property) Object.defineProperty(owner, key, property);
      else Reflect.deleteProperty(owner, key);
    }
  }
}
