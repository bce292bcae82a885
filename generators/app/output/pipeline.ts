import { isDeepStrictEqual } from "node:util";
import type { RepositoryPart, Validator } from "../../../lib/models/declaration.ts";
import { commented } from "../../../lib/render/commented.ts";
import type { OutputFile } from "../../../lib/render/output-file.ts";
import { shellWord } from "../../../lib/render/quote/shell.ts";
import type { Renderer } from "../../../lib/render/renderer.ts";
import { rules } from "../rules.ts";
import type { CiSection } from "../schema.ts";
import { loginCommands, secretsOf } from "./logins.ts";

/** conda-forge has every validator for both providers, at versions that Keelson's own tests run. */
export const validatorPackages: Readonly<Record<Validator["tool"], string>> = {
  helm: "kubernetes-helm=4.2.0",
  kubectl: "kubernetes-client=1.34.3",
  terraform: "terraform=1.15.5",
  nomad: "nomad=1.11.3",
  shellcheck: "shellcheck=0.11.0",
};
export const nodePackage = "nodejs=24.16.0";

const verifyCommand = "keelson verify --require-tools";
const baseComment = "On a proposed change, it also warns of what would harm the running platform.";
const historyComment = "`keelson check --base` reads the commit that the change starts from.";
const installPresets = "if [ -f package-lock.json ]; then npm ci --ignore-scripts; fi";
// npm's prefix is the nearest folder with a package.json, which for a project in a subfolder may be above it.
const installPresetsFromBelow = 'if [ -f "$(npm prefix)/package-lock.json" ]; then npm ci --ignore-scripts; fi';
const gitlabStages = [".pre", "build", "test", "deploy", ".post"];
const loginComment = "git and npm are told the name of the variable, and read the token from it when they need it.";
const presetsComment = "Presets that are npm packages.";

function installKeelson(source: string): string[] {
  if (/^(git\+|github:|gitlab:)/.test(source)) {
    // npm cannot build a package during a global install from git, so it is packed first.
    return [
      'packed="$(mktemp -d)"',
      `npm pack --pack-destination "$packed" ${shellWord(source)}`,
      'npm install --global "$packed"/*.tgz',
    ];
  }
  const isVersion = /^\d+\.\d+\.\d+(-[\w.]+)?$/.test(source) && !/\.(tgz|gz)$/.test(source);
  // npm reads a bare dir/file as a GitHub repository.
  const path = /^[\w-][^:]*\.(tgz|gz)$/.test(source) ? `./${source}` : source;
  return [`npm install --global ${shellWord(isVersion ? `generator-keelson@${source}` : path)}`];
}

interface Job {
  readonly ci: CiSection;
  readonly packages: readonly string[];
  /** Set where the project is a subfolder of the repository. */
  readonly folder: string | undefined;
  /** Tells this project's job and file from those of others in the repository. */
  readonly id: string;
}

const checkCommand = ({ strict }: CiSection): string => (strict ? "keelson check --strict" : "keelson check");

function githubWorkflow({ ci, packages, folder, id }: Job): object {
  const secrets = secretsOf(ci).map((name) => [name, `\${{ secrets.${name} }}`]);
  // Only the steps that install get the secrets.
  const env = secrets.length > 0 ? Object.fromEntries(secrets) : undefined;
  return {
    name: folder === undefined ? "Keelson" : `Keelson (${folder})`,
    on: { pull_request: {}, push: { branches: ["main", "master"] } },
    permissions: { contents: "read", packages: ci.npmLogin?.secret === "GITHUB_TOKEN" ? "read" : undefined },
    jobs: {
      [id]: {
        "runs-on": ci.runner ?? "ubuntu-24.04",
        "timeout-minutes": 20,
        defaults: commented("A login shell has the installed programs on its PATH.", {
          run: { shell: "bash -leo pipefail {0}", "working-directory": folder },
        }),
        steps: [
          {
            uses: "actions/checkout@v5",
            with: { "persist-credentials": false, "fetch-depth": commented(historyComment, 0) },
          },
          {
            name: "Install Node.js and the validators",
            uses: "mamba-org/setup-micromamba@v3",
            with: {
              "environment-name": "keelson",
              "create-args": `--override-channels -c conda-forge ${packages.join(" ")}`,
            },
          },
          env && { name: "Log in", env, run: commented(loginComment, `${loginCommands(ci).join("\n")}\n`) },
          { name: "Install Keelson", env, run: `${installKeelson(ci.install).join("\n")}\n` },
          { name: "Install presets", env, run: folder === undefined ? installPresets : installPresetsFromBelow },
          {
            name: "Check that the output is up to date",
            run: commented(baseComment, `${checkCommand(ci)} \${GITHUB_BASE_REF:+--base "origin/$GITHUB_BASE_REF"}`),
          },
          { name: "Run the validators", run: verifyCommand },
        ],
      },
    },
  };
}

function gitlabPipeline({ ci, packages, folder, id }: Job): object {
  const isOwnStage = ci.stage !== undefined && !gitlabStages.includes(ci.stage);
  const stagesComment = "A file that includes this one and has its own `stages` must list the job's stage there.";
  return {
    stages: isOwnStage ? commented(stagesComment, ["build", "test", ci.stage, "deploy"]) : undefined,
    [id]: {
      stage: ci.stage,
      tags: ci.runner === undefined ? undefined : [ci.runner].flat(),
      image: "mambaorg/micromamba:2.3.2",
      interruptible: true,
      timeout: "20m",
      variables: { GIT_DEPTH: commented(historyComment, "0") },
      rules: [
        { if: '$CI_PIPELINE_SOURCE == "merge_request_event"' },
        { if: "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH" },
      ],
      before_script: [
        `micromamba create --yes --prefix "$HOME/tools" --override-channels -c conda-forge git ${packages.join(" ")}`,
        'export PATH="$HOME/tools/bin:$PATH"',
        commented(
          "The runner checks out as another user than this image's.",
          'git config --global --add safe.directory "$CI_PROJECT_DIR"',
        ),
        ...(folder === undefined ? [] : [`cd ${shellWord(`./${folder}`)}`]),
        ...loginCommands(ci).map((command, index) => (index === 0 ? commented(loginComment, command) : command)),
        ...installKeelson(ci.install),
        commented(presetsComment, folder === undefined ? installPresets : installPresetsFromBelow),
      ],
      script: [
        commented(
          baseComment,
          `${checkCommand(ci)} \${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"}`,
        ),
        verifyCommand,
      ],
    },
  };
}

/** One pipeline for all environments. */
export function pipelineFiles(parts: readonly RepositoryPart[], render: Renderer): OutputFile[] {
  const owner = parts.find((part) => part.models.app.ci !== undefined);
  const ci = owner?.models.app.ci;
  if (owner === undefined || ci === undefined) return [];
  for (const { models, report } of parts) {
    if (models !== owner.models && !isDeepStrictEqual(models.app.ci ?? ci, ci))
      report(rules.ciMismatch, ["ci"], "It differs from another environment's.");
  }
  const { pipeline } = owner;
  if (pipeline.kind === "misplaced") {
    const service = ci.provider === "github" ? "GitHub" : "GitLab";
    const message = `The pipeline is written under ${pipeline.below}/, where ${service} does not look for it: ${pipeline.obstacle}.`;
    owner.report(rules.ciMisplaced, ["ci"], message);
  }
  const tools = new Set(parts.flatMap((part) => part.declared.validators.map((validator) => validator.tool)));
  const packages = [
    nodePackage,
    ...Object.entries(validatorPackages).flatMap(([tool, pinned]) =>
      tools.has(tool as Validator["tool"]) ? pinned : [],
    ),
  ];
  const folder = pipeline.kind === "top" && pipeline.workingDirectory !== "." ? pipeline.workingDirectory : undefined;
  const suffix =
    folder
      ?.toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("-") ?? owner.models.app.name;
  const job = { ci, packages, folder, id: folder === undefined ? "keelson" : `keelson-${suffix}` };
  if (ci.provider === "gitlab")
    return [
      {
        ...render.yaml(".gitlab-ci.yml", gitlabPipeline(job)),
        fallbackPath: `.gitlab/${job.id}.yml`,
        isPipeline: true,
      },
    ];
  const workflow = render.yaml(".github/workflows/keelson.yml", githubWorkflow(job), { spaced: true });
  const fallback = pipeline.kind === "top" && { fallbackPath: `.github/workflows/keelson-${suffix}.yml` };
  return [{ ...workflow, ...fallback, isPipeline: true }];
}
