/** One line on a terminal that each activity overwrites. Elsewhere it says nothing. */
export function showProgress(activity: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\u001B[K${activity.slice(0, (process.stderr.columns || 80) - 1)}`);
}

export async function withProgress<Result>(
  work: (onProgress: typeof showProgress) => Promise<Result>,
): Promise<Result> {
  try {
    return await work(showProgress);
  } finally {
    showProgress("");
  }
}
