export const boundarySource = (path: string): string => `https://github.com/hashicorp/boundary/blob/v0.21.3/${path}`;
export const boundaryIssue = (number: number): string => `https://github.com/hashicorp/boundary/issues/${number}`;
export const jobSpecification = (block: string): string =>
  `https://developer.hashicorp.com/nomad/docs/job-specification/${block}`;
