/** Nothing in a lockfile says what a distribution is imported as. These are the common ones that no rule gives. */
const MODULES: Readonly<Record<string, string>> = {
  attrs: 'attr',
  beautifulsoup4: 'bs4',
  djangorestframework: 'rest-framework',
  gitpython: 'git',
  grpcio: 'grpc',
  'opencv-python': 'cv2',
  'opencv-python-headless': 'cv2',
  pillow: 'pil',
  protobuf: 'google',
  pycryptodome: 'crypto',
  pycryptodomex: 'cryptodome',
  'scikit-image': 'skimage',
  'scikit-learn': 'sklearn',
};

export function importedAs(name: string): string {
  return (Object.hasOwn(MODULES, name) && MODULES[name]) || name.replace(/^python-|^py|-(python|binary|py)$/g, '');
}
