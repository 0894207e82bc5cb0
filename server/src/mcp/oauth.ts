import type { AuthProvider } from '@modelcontextprotocol/client';

export interface SignIn extends AuthProvider {
  inProgress: boolean;
}
