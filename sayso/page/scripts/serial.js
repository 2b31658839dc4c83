/** Wraps `job` to run one at a time. However often it is asked for meanwhile, one more run follows. */
export function serial(job) {
  let [running, queued] = [Promise.resolve(), null];
  return () => {
    queued ??= running.then(() => {
      queued = null;
      return job();
    });
    running = queued.catch(() => {});
    return queued;
  };
}
