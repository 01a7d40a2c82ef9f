export * from '../../scripts/dev/sandbox/overlay.ts';
