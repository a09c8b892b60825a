/** Holds a run between two of its rounds. */
export class Pause {
  /** While the run is to wait: a promise of its resumption. */
  lasting?: Promise<void>;
  private resume?: () => void;

  begin(): void {
    this.lasting ??= new Promise((resolve) => (this.resume = resolve));
  }

  end(): void {
    this.resume?.();
    this.lasting = undefined;
  }
}
