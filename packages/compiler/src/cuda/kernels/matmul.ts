import { sizeOf } from '@rl/tensor/internal';
import { costOf } from '../../loops/elementwise.js';
import { nodesOf, valuesOf, type Access, type ConvolveKernel, type MatmulKernel } from '../../schedule/kernel.js';
import { finishStep } from './pointwise.js';
import { termsOf, THREADS, type Axes, type Task, type TaskWriter } from './task.js';

/*
 * Products in float32, with their epilogues. Those of reinforcement learning are small, so the aim is to occupy every
 * multiprocessor and to wait for memory few times. A block makes a tile of 32 by 32. It takes up to 64 steps along k at
 * a time through shared memory, and meanwhile fetches the next 64 into registers. Each quarter of the block sums a
 * quarter of those steps for the whole tile, 4 by 4 results to a thread. That order depends on k alone, so a row's
 * result does not depend on its batch.
 */

const TILE = 32;
/** A row of a panel in shared memory. Padded to align for float4, and to keep a warp's stores in distinct banks. */
const PITCH = TILE + 4;
const CHUNK = 64;
/** Up to this depth a tile would not pay, and each thread makes one result from global memory. */
const SHALLOW = 16;
/** An epilogue of up to this many instructions is unrolled, so that its loads overlap. */
const SHORT_EPILOGUE = 40;

/**
 * `Panel` moves one operand: SIZE lines of K steps each, which lie where PLACES says. Threads lie
 * along whichever direction is contiguous. `tile` leaves each quarter's sums in shared memory, 1,024 words apart.
 */
const TILED = `template<int SIZE,class PLACES,int K,int CHUNK> struct Panel{
float held[CHUNK/8];
static constexpr bool BY_DEPTH=PLACES::BY_DEPTH;
DEVICE int line(){return BY_DEPTH?threadIdx.x/8:threadIdx.x%32;}
DEVICE int step(){return BY_DEPTH?threadIdx.x%8:threadIdx.x/32;}
__device__ __forceinline__ void fetch(const word*from,int first,int start){
const int i=first+line(),k=start+step();
#pragma unroll
for(int n=0;n<CHUNK/8;n++)held[n]=(SIZE%32==0||i<SIZE)&&(K%CHUNK==0||k+8*n<K)?F(from[PLACES::at(i,k+8*n)]):0.f;
}
__device__ __forceinline__ void publish(float4*to){
float*own=(float*)to+step()*${PITCH}+line();
#pragma unroll
for(int n=0;n<CHUNK/8;n++)own[8*n*${PITCH}]=held[n];
}
};
template<int M,class A,int N,class B,int K,int CHUNK>
DEVICE void tile(const word*a,const word*b,int top,int left){
const int quarter=threadIdx.x/64,y=threadIdx.x/8%8,x=threadIdx.x%8;
float4*const as=shared,*const bs=shared+CHUNK*${PITCH / 4};
Panel<M,A,K,CHUNK> rows;
Panel<N,B,K,CHUNK> columns;
float4 sums[4]={};
rows.fetch(a,top,0);columns.fetch(b,left,0);
#pragma unroll 1
for(int start=0;start<K;start+=CHUNK){
rows.publish(as);columns.publish(bs);
__syncthreads();
if(start+CHUNK<K){rows.fetch(a,top,start+CHUNK);columns.fetch(b,left,start+CHUNK);}
#pragma unroll 8
for(int n=0;n<CHUNK/4;n++){
const int k=(quarter*(CHUNK/4)+n)*${PITCH / 4};
const float4 u=as[k+y],v=bs[k+x];
#define ROW(s,f) s.x=__fmaf_rn(f,v.x,s.x);s.y=__fmaf_rn(f,v.y,s.y);s.z=__fmaf_rn(f,v.z,s.z);s.w=__fmaf_rn(f,v.w,s.w);
ROW(sums[0],u.x)ROW(sums[1],u.y)ROW(sums[2],u.z)ROW(sums[3],u.w)
}
__syncthreads();
}
#pragma unroll
for(int i=0;i<4;i++)shared[quarter*256+(4*y+i)*8+x]=sums[i];
__syncthreads();
}
DEVICE word tileAt(int i){
const float*sums=(const float*)shared+i;
return W(__fadd_rn(__fadd_rn(sums[0],sums[1024]),__fadd_rn(sums[2048],sums[3072])));
}`;

/** A product as matrices `[batches, rows, depths]` by `[batches, depths, columns]`, where each may be several axes. */
interface Matrices {
  readonly batches: readonly number[];
  readonly rows: readonly number[];
  readonly depths: readonly number[];
}

type Strided = readonly [extents: readonly number[], strides: readonly number[]];

/** The name of a struct that gives the place of step `k` of line `i`, as `Panel` needs it. */
function placesOf(w: TaskWriter, [lines, along]: Strided, [depths, deep]: Strided): string {
  const terms = [0, ...termsOf(['i', lines], along), ...termsOf(['k', depths], deep)];
  const body = `{static constexpr bool BY_DEPTH=${Math.abs(deep.at(-1)!) === 1};DEVICE int at(unsigned i,unsigned k){return ${terms.join('+')};}};`;
  return w.library.named('Places', body, (name) => `struct ${name}${body}`);
}

function productTask(w: TaskWriter, kernel: MatmulKernel | ConvolveKernel, { batches, rows, depths }: Matrices): Task {
  const { extents, a, b, stores } = kernel;
  const [m, depth, n] = [sizeOf(rows), sizeOf(depths), extents.at(-1)!];
  const [batch, row, column, k]: Axes[] = [
    ['batch', batches],
    ['row', rows],
    ['column', [n]],
    ['k', depths],
  ];
  const epilogue = (): void => w.storeAll(stores, (access) => w.element(access, batch, row, column));

  if (depth <= SHALLOW) {
    const blocks = w.eachPoint(sizeOf(extents));
    w.line(`const unsigned column=point%${n},row=point/${n}%${m},batch=point/${m * n};word product=0;`);
    const factors = [w.element(a, batch, row, k), w.element(b, batch, k, column)];
    w.line(`for(unsigned k=0;k<${depth};k++)product=W(__fmaf_rn(F(${factors.join('),F(')}),F(product)));`);
    epilogue();
    return finishStep(w, kernel, blocks);
  }

  w.library.include(TILED);
  const [down, across] = [m, n].map((extent) => Math.ceil(extent / TILE));
  const chunk = Math.min(CHUNK, 8 * Math.ceil(depth / 8));
  const [inA, inB] = [a, b].map(({ strides }) => strides.slice(batches.length));
  const left = placesOf(w, [rows, inA.slice(0, rows.length)], [depths, inA.slice(rows.length)]);
  const right = placesOf(w, [[n], inB.slice(-1)], [depths, inB.slice(0, -1)]);
  const shape = [m, left, n, right, depth, chunk];
  const start = (operand: Access): string => `&${w.element(operand, batch)}`;
  w.line(
    `const unsigned batch=block/${down * across},top=block/${across}%${down}*${TILE},left=block%${across}*${TILE};`,
    `tile<${shape.join()}>(${start(a)},${start(b)},top,left);`,
    `#pragma unroll ${costOf(nodesOf(valuesOf(stores))) <= SHORT_EPILOGUE ? 4 : 1}`,
    `for(unsigned turn=0;turn<${TILE ** 2 / THREADS};turn++){`,
    `const unsigned i=turn*${THREADS}+threadIdx.x,row=top+i/${TILE},column=left+i%${TILE};`,
    `if(${m % TILE === 0 || `row<${m}`}&&${n % TILE === 0 || `column<${n}`}){const word product=tileAt(i);`,
  );
  epilogue();
  w.line('}}');
  return finishStep(w, kernel, sizeOf(batches) * down * across, Math.max(2 * chunk * PITCH, 4 * TILE ** 2));
}

export function matmulTask(w: TaskWriter, kernel: MatmulKernel): Task {
  const [batches, m] = kernel.extents;
  return productTask(w, kernel, { batches: [batches], rows: [m], depths: [kernel.depth] });
}

export function convolveTask(w: TaskWriter, kernel: ConvolveKernel): Task {
  return productTask(w, kernel, { batches: [], rows: kernel.extents.slice(0, -1), depths: kernel.depths });
}
