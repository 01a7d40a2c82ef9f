declare module 'prismjs/components/prism-core.js' {
  const Prism: Omit<typeof import('prismjs'), 'manual'> & { manual: boolean };
  export default Prism;
}
