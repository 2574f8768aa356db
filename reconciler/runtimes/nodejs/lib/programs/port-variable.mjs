// What a program makes of PORT. On a pod that is 8080, which a program may also just happen to name.
const WATCHED_MS = 60_000; // after the start, since the watch slows each read of a variable

export class PortVariable {
  #isRead = false;
  #isCopied = false;
  #env = process.env;
  #settings;
  #watched;

  constructor(settings) {
    this.#settings = settings;
    let listedBefore;
    let lastRead;
    // Node.js allows no getter on process.env.
    this.#watched = new Proxy(this.#env, {
      ownKeys(env) {
        const names = Reflect.ownKeys(env);
        listedBefore = names[names.indexOf('PORT') - 1];
        return names;
      },
      get: (env, name) => {
        if (name === 'PORT') this.#noteRead(Boolean(listedBefore) && lastRead === listedBefore);
        lastRead = name;
        return env[name];
      },
      set: (env, name, value) => Reflect.set(env, name, value),
    });
    process.env = this.#watched;
  }

  /** Whatever starts a child process reads every variable in turn. */
  #noteRead(isCopy) {
    this.#isCopied ||= isCopy;
    this.#isRead ||= !isCopy && Boolean(this.#env.PORT);
    if (this.#isRead) this.#stop();
  }

  /** The user has set PORT to `port`, as opposed to the runtime. */
  names(port) {
    const { isPortNamed, port: usual } = this.#settings;
    return port === Number(this.#env.PORT) && (isPortNamed || port !== usual);
  }

  /** The program may have `port` from PORT, which its start line can pass as an argument. */
  gave(port) {
    const isPassed = process.argv.some((word) => word.split(/[=:]/).includes(this.#env.PORT));
    return port === Number(this.#env.PORT) && (this.#isRead || this.#isCopied || isPassed);
  }

  /** The program has read it, or its `text` shows a read that is still to come. */
  isExpectedBy(text) {
    return this.#isRead || (/env\.PORT\b/.test(text) && Boolean(this.#env.PORT));
  }

  stopLater() {
    setTimeout(() => this.#stop(), WATCHED_MS).unref();
  }

  #stop() {
    if (process.env === this.#watched) process.env = this.#env;
  }
}
