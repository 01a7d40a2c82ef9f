import type { Runner } from '../../runner.ts';

/** What Maven and Gradle have alike. Only a build file shows which classes are tests, so both have a `searcher`. */
export const JAVA = {
  isTestFile: () => false,
  packages: [],
  // Each module has a JVM of its own.
  processOf: (file) => /^(.*?\/)??src\//.exec(file)?.[1] ?? '',
  configPaths: /(^|\/)(junit-platform\.properties|META-INF\/services\/org\.junit\.[\w.]+|\.mvn\/maven\.config)$/,
} satisfies Partial<Runner>;

export const TAG_SETTINGS = { sections: /^test$/, settings: { tags: ['tags'] } };
