/*
 * The device code of a product's tile, 32 or 64 results on each side. A block takes a chunk of steps along k through
 * shared memory, and meanwhile fetches the next into registers. Each quarter of the block sums a quarter of the steps for
 * the whole tile, and then the quarters are added in turn. Which steps a quarter gets depends on neither the tile nor the
 * chunk, so all tiles give the same bits.
 */

/** A row of a panel is padded by this many words. That aligns it for 128 bits, and spreads a warp over the banks. */
const PADDING = 4;

/** The shared memory in which {@link TILE} makes a tile. */
export const wordsOfTile = (height: number, width: number, chunk: number): number =>
  Math.max(32 * Math.ceil(chunk / 32) * (height + width + 2 * PADDING), height * width);

/**
 * `Panel` moves T lines of one operand, P::WIDTH elements to a load. Threads lie along whichever direction is contiguous.
 * `tile` sums the steps from `from` to `end`, and leaves the results at the start of shared memory, row by row.
 */
export const TILE = `template<int N> struct alignas(4*N) Run{float at[N];};
template<class P,int T,int K,int CHUNK> struct Panel{
static constexpr int V=P::WIDTH,STRIDE=256*V/T,TURNS=(CHUNK+STRIDE-1)/STRIDE,DEEP=(STRIDE<8?STRIDE:8)/V,PITCH=T+${PADDING};
Run<V> held[TURNS];
DEVICE int line(){return P::BY_DEPTH?threadIdx.x/DEEP%T:threadIdx.x%(T/V)*V;}
DEVICE int step(){return P::BY_DEPTH?(threadIdx.x%DEEP+threadIdx.x/(DEEP*T)*DEEP)*V:threadIdx.x/(T/V);}
__device__ __forceinline__ void fetch(const word*from,int first,int start){
const int i=first+line(),k=start+step();
#pragma unroll
for(int n=0;n<TURNS;n++){
Run<V> run={};
if((P::LINES%T==0||i<P::LINES)&&(K%(TURNS*STRIDE)==0||k+n*STRIDE<K))run=*(const Run<V>*)(from+P::at(i,k+n*STRIDE));
held[n]=run;
}}
__device__ __forceinline__ void publish(float*to){
to+=step()*PITCH+line();
#pragma unroll
for(int n=0;n<TURNS;n++,to+=STRIDE*PITCH){
if constexpr(P::BY_DEPTH&&V==4){to[0]=held[n].at[0];to[PITCH]=held[n].at[1];to[2*PITCH]=held[n].at[2];to[3*PITCH]=held[n].at[3];}
else *(Run<V>*)to=held[n];
}}
};
template<class CORE,int TM,int TN,class A,class B,int K,int CHUNK>
DEVICE void tile(const word*a,const word*b,int top,int left,int from,int end){
float*const as=(float*)shared,*const bs=as+(CHUNK+31)/32*32*(TM+${PADDING});
Panel<A,TM,K,CHUNK> rows;
Panel<B,TN,K,CHUNK> columns;
float4 sums[CORE::ROWS*CORE::RUNS]={};
rows.fetch(a,top,from);columns.fetch(b,left,from);
#pragma unroll 1
for(int start=from;start<end;start+=CHUNK){
rows.publish(as);columns.publish(bs);
__syncthreads();
if(K>CHUNK&&start+CHUNK<end){rows.fetch(a,top,start+CHUNK);columns.fetch(b,left,start+CHUNK);}
CORE::template multiply<CHUNK>(as,bs,sums);
__syncthreads();
}
#pragma unroll 1
for(int quarter=0;quarter<4;quarter++){
if(threadIdx.x/64==quarter){
#pragma unroll
for(int n=0;n<CORE::ROWS*CORE::RUNS;n++){
float4*const to=shared+CORE::row(n/CORE::RUNS)*(TN/4)+CORE::run(n%CORE::RUNS);
float4 s={};
if(quarter>0)s=*to;
*to=float4{__fadd_rn(s.x,sums[n].x),__fadd_rn(s.y,sums[n].y),__fadd_rn(s.z,sums[n].z),__fadd_rn(s.w,sums[n].w)};
}}
__syncthreads();
}
CORE::template repair<A,B>(a,b,top,left,from,end);
}`;

/** In float32. A thread makes up to 8 by 8 results, and quarter q takes the steps whose remainder by 4 is q. */
export const PLAIN_CORE = `template<int TM,int TN> struct PlainCore{
static constexpr int ROWS=TM/8,RUNS=TN/32;
DEVICE int row(int i){return i/4*32+threadIdx.x/8%8*4+i%4;}
DEVICE int run(int j){return j*8+threadIdx.x%8;}
template<int CHUNK> DEVICE void multiply(const float*as,const float*bs,float4*sums){
const float4*us=(const float4*)(as+threadIdx.x/64*(TM+${PADDING})+row(0)),*vs=(const float4*)(bs+threadIdx.x/64*(TN+${PADDING}))+run(0);
#pragma unroll 4
for(int n=0;n<CHUNK/4;n++,us+=TM+${PADDING},vs+=TN+${PADDING}){
#pragma unroll
for(int i=0;i<ROWS/4*RUNS;i++){
const float4 u=us[i/RUNS*8],v=vs[i%RUNS*8];
float4*const s=sums+i/RUNS*4*RUNS+i%RUNS;
#define ROW(s,f) s.x=__fmaf_rn(f,v.x,s.x);s.y=__fmaf_rn(f,v.y,s.y);s.z=__fmaf_rn(f,v.z,s.z);s.w=__fmaf_rn(f,v.w,s.w);
ROW(s[0],u.x)ROW(s[RUNS],u.y)ROW(s[2*RUNS],u.z)ROW(s[3*RUNS],u.w)
}}}
template<class A,class B> DEVICE void repair(const word*,const word*,int,int,int,int){}
};`;

/**
 * On the tensor cores, at the accuracy of float32 (Ootomo and Yokota, 2022). Each operand is the sum of two TF32 numbers,
 * and three of their four products are taken. The instruction rounds toward zero, so it sums only 8 steps, and the running
 * sum is kept outside it. Quarter q takes the q-th 8 of every 32 steps, and each of its two warps half of the rows.
 *
 * Lane 4g + t holds, of a 16 by 8 by 8 product, rows g and g + 8 of A and column g of B at steps t and t + 4, and columns
 * 2t and 2t + 1 of the same rows of the result (PTX ISA, "Matrix Fragments for mma.m16n8k8"). Which lines and steps those
 * numbers stand for is free. They are chosen so that a lane's lines are neighbours, and no two lanes meet in a bank.
 *
 * Splitting an infinity gives NaN, so `repair` makes each result that is not finite again in float32.
 */
export const TENSOR_CORE = `DEVICE void mma(float&d0,float&d1,float&d2,float&d3,word a0,word a1,word a2,word a3,word b0,word b1){
asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3},{%4,%5,%6,%7},{%8,%9},{%0,%1,%2,%3};":"+f"(d0),"+f"(d1),"+f"(d2),"+f"(d3):"r"(a0),"r"(a1),"r"(a2),"r"(a3),"r"(b0),"r"(b1));
}
template<int N> struct Split{
word high[2][N],low[2][N];
__device__ __forceinline__ Split(const float*from,int pitch){
#pragma unroll
for(int k=0;k<2;k++){
const Run<N> run=*(const Run<N>*)(from+k*pitch);
#pragma unroll
for(int i=0;i<N;i++){
high[k][i]=(W(run.at[i])+0x1000u)&0xffffe000u;
low[k][i]=W(__fsub_rn(run.at[i],F(high[k][i])))&0xffffe000u;
}}}
};
template<int TM,int TN> struct TensorCore{
static constexpr int ROWS=TM/16,RUNS=TN/16;
DEVICE int row(int i){return threadIdx.x/4%16*ROWS+i;}
DEVICE int run(int j){return j/2*8+threadIdx.x%4*2+j%2;}
template<int CHUNK> DEVICE void multiply(const float*as,const float*bs,float4*sums){
#pragma unroll 1
for(int start=0;start<CHUNK;start+=32){
const int k=start+threadIdx.x/64*8+threadIdx.x%4*2;
const Split<ROWS> u(as+k*(TM+${PADDING})+row(0),TM+${PADDING});
#pragma unroll
for(int j=0;j<RUNS;j+=2){
const Split<4> v(bs+k*(TN+${PADDING})+j*16+threadIdx.x/4%8*4,TN+${PADDING});
#define MMA(p,q,c) mma(d0,d1,d2,d3,u.p[0][i],u.p[0][i+1],u.p[1][i],u.p[1][i+1],v.q[0][c],v.q[1][c]);
#define COLUMN(c,f) {float d0=0,d1=0,d2=0,d3=0;MMA(low,high,c)MMA(high,low,c)MMA(high,high,c)s[0].f=__fadd_rn(s[0].f,d0);s[1].f=__fadd_rn(s[1].f,d1);s[RUNS].f=__fadd_rn(s[RUNS].f,d2);s[RUNS+1].f=__fadd_rn(s[RUNS+1].f,d3);}
#pragma unroll
for(int i=0;i<ROWS;i+=2){float4*const s=sums+i*RUNS+j;COLUMN(0,x)COLUMN(1,y)COLUMN(2,z)COLUMN(3,w)}
}}}
template<class A,class B> DEVICE void repair(const word*a,const word*b,int top,int left,int from,int end){
#pragma unroll 1
for(unsigned i=threadIdx.x;i<TM*TN;i+=256){
float&sum=((float*)shared)[i];
if((W(sum)&0x7f800000u)!=0x7f800000u||top+i/TN>=A::LINES||left+i%TN>=B::LINES)continue;
sum=0;
#pragma unroll 1
for(int k=from;k<end;k++)sum=__fmaf_rn(F(a[A::at(top+i/TN,k)]),F(b[B::at(left+i%TN,k)]),sum);
}}
};`;
