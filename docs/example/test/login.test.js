import assert from 'node:assert/strict';
import { test } from 'node:test';
import { requestLoginLink } from '../src/login.js';

test('A known user is sent a link', () => {
  const sent = [];
  requestLoginLink('ada@example.com', (address) => sent.push(address));
  assert.deepEqual(sent, ['ada@example.com']);
});

test('A malformed address is refused', () => {
  const response = requestLoginLink('ada', assert.fail);
  assert.equal(response.status, 400);
});

test('Unknown email does not reveal whether a user exists', () => {
  const unknown = requestLoginLink('nobody@example.com', assert.fail);
  assert.equal(unknown.status, 200);
});
