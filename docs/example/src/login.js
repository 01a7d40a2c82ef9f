import { findUser } from './users.js';

export function requestLoginLink(email, send) {
  if (!email.includes('@')) return { status: 400 };
  const user = findUser(email);
  if (!user) return { status: 200 };
  send(email, `Hello ${user.name}, here is your link.`);
  return { status: 200 };
}
