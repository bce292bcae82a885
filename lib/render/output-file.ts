export interface OutputFile {
  /** Relative to the output folder, with forward slashes. */
  readonly path: string;
  readonly content: string;
  readonly mode: number;
  /** Where the file goes when the repository already has its own at `path`. */
  readonly fallbackPath?: string;
  /** A list such as .prettierignore, in which Keelson owns only its own lines. */
  readonly shared?: true;
}

export function outputFile(path: string, content: string): OutputFile {
  return { path, content, mode: content.startsWith("#!") ? 0o755 : 0o644 };
}
