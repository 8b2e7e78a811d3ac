/** Stands in for the `vscode` module as Cursor and VS Code document it. The tests' bundle aliases it. */

export class Disposable {
  constructor(readonly dispose: () => void) {}

  static from(...parts: { dispose(): unknown }[]): Disposable {
    return new Disposable(() => {
      for (const part of parts) part.dispose();
    });
  }
}

export class EventEmitter {
  private readonly listeners = new Set<() => unknown>();

  readonly event = (listener: () => unknown): Disposable => {
    this.listeners.add(listener);
    return new Disposable(() => this.listeners.delete(listener));
  };

  dispose(): void {
    this.listeners.clear();
  }

  async fire(): Promise<void> {
    await Promise.all([...this.listeners].map((listener) => listener()));
  }
}

export class ThemeIcon {
  constructor(readonly id: string) {}
}

export class RelativePattern {
  constructor(
    readonly base: string,
    readonly pattern: string,
  ) {}
}

export const version = "1.105.1";
export const ThemeColor = ThemeIcon;
export const Uri = { file: (path: string) => path, parse: (address: string) => address };
export const l10n = { t: (text: string) => text };

export const fileChanged = new EventEmitter();
export const workspace = {
  workspaceFolders: [] as unknown[],
  createFileSystemWatcher: () => {
    const listening: Disposable[] = [];
    const event = (listener: () => unknown) => listening.push(fileChanged.event(listener));
    const dispose = () => {
      Disposable.from(...listening).dispose();
    };
    return { onDidCreate: event, onDidChange: event, onDidDelete: event, dispose };
  },
};

/** A definition of either kind, as the arguments that it was made from. */
class Definition {
  readonly parts: unknown[];

  constructor(
    readonly label: string,
    ...parts: unknown[]
  ) {
    this.parts = parts;
  }
}

export interface Provider {
  provideMcpServerDefinitions(): Definition[];
  resolveMcpServerDefinition(listed: Definition): Promise<Definition>;
}

export const McpStdioServerDefinition = Definition;
export const McpHttpServerDefinition = Definition;
export const providers: Provider[] = [];
export const lm = {
  registerMcpServerDefinitionProvider: (_id: string, provider: Provider) => providers.push(provider),
};

/** Every call to Cursor's API, in order. */
export const calls: unknown[] = [];
export const cursor: { mcp?: object } = {
  mcp: {
    registerServer: (config: unknown) => calls.push(config),
    unregisterServer: (name: string) => calls.push({ removed: name }),
  },
};
