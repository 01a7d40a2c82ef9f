export * from '../../scripts/dev/sandbox/repo.ts';
