import type { Integration, Job, Operator } from '#core';

const RESERVED_KEYS = ['task_id', 'image', 'entrypoint', 'command', 'name', 'cmds', 'arguments'];
const LONGEST_POD_NAME = 54;

const dockerOperator: Operator = {
  module: 'airflow.providers.docker.operators.docker',
  className: 'DockerOperator',
  reservedKeys: RESERVED_KEYS,
  // Setting the entrypoint keeps the image's own from swallowing the command.
  arguments: ({ image, command }) => ({
    image: image ?? null,
    entrypoint: command.slice(0, 1),
    command: command.slice(1),
  }),
};

/** A DNS label, with room for the random suffix that the operator adds. */
function podName({ product, step }: Job): string {
  const label = `${product}-${step}`.toLowerCase().replace(/[^a-z0-9]+/g, '-');
  return label.slice(0, LONGEST_POD_NAME).replace(/^-|-$/g, '');
}

const podOperator: Operator = {
  module: 'airflow.providers.cncf.kubernetes.operators.pod',
  className: 'KubernetesPodOperator',
  reservedKeys: RESERVED_KEYS,
  arguments(job) {
    // Kubernetes expands `$(NAME)` in a command, and reads `$$` as `$`.
    const command = job.command.map((word) => word.replace(/\$/g, '$$$$'));
    return { name: podName(job), image: job.image ?? null, cmds: command.slice(0, 1), arguments: command.slice(1) };
  },
};

export const containers: Integration = {
  runtimes: [
    { name: 'docker', needsImage: true, operators: new Map([['airflow', dockerOperator]]) },
    { name: 'kubernetes', needsImage: true, operators: new Map([['airflow', podOperator]]) },
  ],
};
