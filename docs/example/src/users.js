const users = new Map([['ada@example.com', { name: 'Ada' }]]);

export function findUser(email) {
  return users.get(email.toLowerCase());
}
