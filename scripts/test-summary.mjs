/** A Jest reporter that ends with one line of counts. With RL_REQUIRE_TOOLS set, a skipped test fails the run. */
export default class TestSummary {
  onRunComplete(_contexts, results) {
    const failed = results.numFailedTests + results.numRuntimeErrorTestSuites;
    const skipped = results.numPendingTests + results.numTodoTests;
    const skippedTests = results.testResults.flatMap((file) => file.testResults).filter((t) => t.status === 'pending');
    const reasons = new Set(skippedTests.map((test) => /\(skipped: (.*?)\)/.exec(test.fullName)?.[1] ?? test.fullName));
    for (const reason of reasons) console.log(`Skipped: ${reason}`);
    console.log(`${results.numPassedTests} passed, ${failed} failed, ${skipped} skipped`);
    if (process.env.RL_REQUIRE_TOOLS && skipped > 0) this.error = new Error('RL_REQUIRE_TOOLS forbids skipped tests.');
  }

  getLastError() {
    return this.error;
  }
}
