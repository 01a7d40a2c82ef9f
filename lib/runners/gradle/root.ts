import { byNearest } from '../shared/package-folder.ts';

export const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
export const BUILD = ['build.gradle', 'build.gradle.kts'];

/** The folder in which the build of a file starts. */
export const buildOf = byNearest(SETTINGS, BUILD);
