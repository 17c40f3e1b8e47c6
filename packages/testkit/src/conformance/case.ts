/** One promise of the provider contract. `run` throws if the target breaks it. */
export interface ConformanceCase<Target> {
  name: string;
  run(target: Target): Promise<void>;
}
