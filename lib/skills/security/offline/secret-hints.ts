// Every secret that the rules know holds one of these, so a text with none needs no scanner. A test derives that from
// the rules' own patterns, and fails when a rule is added or changed.

const PREFIX =
  /[rs]k_live_|(SECRET|[Ss]ecret)_?(ACCESS|[Aa]ccess)_?(KEY|[Kk]ey)|:x-oauth-basic@|_authToken=|npm_|xox[abopr]-|xapp-|T3BlbkFJ|sk-ant-api|gsk_|hf_|lin_api_|ntn_|PRIVATE KEY|SG\.|shp(pa|ca|at|ss)_|gh[oprsu]_|github_pat_|glpat-|glc_|glsa_|ops_ey|hv[bsr]\.|vc[aikpr]_|dapi|dckr_pat_|figd_/;
const ADDRESS = /hooks\.slack\.com|(mongodb(\+srv)?|mysqlx?|postgres(ql)?):\/\//i;
const PASSWORD_IN_URL = /:\/\/[-\w]{1,256}:[-\w]{1,256}@/;

export function mayHoldSecret(text: string): boolean {
  return PREFIX.test(text) || ADDRESS.test(text) || PASSWORD_IN_URL.test(text);
}
