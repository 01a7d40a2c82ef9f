/** Gives the function that puts the global object and the environment back as they are now. */
export function keepGlobals(): () => void {
  const [properties, variables] = [Object.getOwnPropertyDescriptors(globalThis), { ...process.env }];
  // Node defines some globals when they are first read, and a test that replaces one does so through its setter.
  const replaceable = ['crypto', 'fetch', 'performance', 'navigator'].map(
    (name) => [name, Reflect.get(globalThis, name)] as const,
  );
  return () => {
    // A library that stays loaded may keep its state under a symbol or a private name.
    for (const name of Object.getOwnPropertyNames(globalThis))
      if (!Object.hasOwn(properties, name) && !name.startsWith('_')) Reflect.deleteProperty(globalThis, name);
    for (const [name, property] of Object.entries(properties))
      if (!name.startsWith('_')) Reflect.defineProperty(globalThis, name, property);
    for (const [name, value] of replaceable)
      if (Reflect.get(globalThis, name) !== value) Reflect.set(globalThis, name, value);
    for (const name of Object.keys(process.env)) if (!Object.hasOwn(variables, name)) delete process.env[name];
    for (const [name, value] of Object.entries(variables)) if (process.env[name] !== value) process.env[name] = value;
  };
}
