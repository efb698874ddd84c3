export { githubAnnotations } from '#workspace';
