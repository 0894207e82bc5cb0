package main

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const adjustDescription = "Add units to an item's stock, or take them away. Returns the updated item."

type Item struct {
	SKU   string `json:"sku"`
	Name  string `json:"name"`
	Aisle string `json:"aisle"`
	Stock int    `json:"stock"`
}

type SearchInput struct {
	Query string `json:"query" jsonschema:"text to look for in item names"`
	Aisle string `json:"aisle,omitempty"`
}

type SearchOutput struct {
	Items []Item `json:"items" jsonschema:"the matching items"`
}

type GetInput struct {
	SKU string `json:"sku" jsonschema:"the item's stock-keeping unit, such as BOLT-8"`
}

type AdjustInput struct {
	SKU   string `json:"sku" jsonschema:"the stock-keeping unit of the item to change"`
	Delta int    `json:"delta"`
}

type inventory struct {
	mu    sync.Mutex
	items []Item
}

func newInventory() *inventory {
	return &inventory{items: []Item{
		{SKU: "BOLT-8", Name: "Bolt, 8 mm", Aisle: "north", Stock: 120},
		{SKU: "NUT-8", Name: "Nut, 8 mm", Aisle: "south", Stock: 75},
	}}
}

func addTools(server *mcp.Server, inv *inventory) {
	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true}
	mcp.AddTool(server, &mcp.Tool{
		Name: "search_items",
		Description: "Search the warehouse's items by name. " +
			"Returns each match with its stock, or an empty list.",
		Annotations: readOnly,
	}, inv.search)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "get_item",
		Description: `Read one item's name, aisle and stock, given its SKU.`,
		Annotations: readOnly,
	}, inv.get)
	mcp.AddTool(server, &mcp.Tool{Name: "adjust_stock", Description: adjustDescription}, inv.adjust)
}

func (inv *inventory) search(_ context.Context, _ *mcp.CallToolRequest, in SearchInput) (*mcp.CallToolResult, SearchOutput, error) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	out := SearchOutput{Items: []Item{}}
	for _, item := range inv.items {
		named := strings.Contains(strings.ToLower(item.Name), strings.ToLower(in.Query))
		if named && (in.Aisle == "" || in.Aisle == item.Aisle) {
			out.Items = append(out.Items, item)
		}
	}
	return nil, out, nil
}

func (inv *inventory) get(ctx context.Context, req *mcp.CallToolRequest, in GetInput) (*mcp.CallToolResult, Item, error) {
	return inv.adjust(ctx, req, AdjustInput{SKU: in.SKU})
}

func (inv *inventory) adjust(_ context.Context, _ *mcp.CallToolRequest, in AdjustInput) (*mcp.CallToolResult, Item, error) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	for i := range inv.items {
		if inv.items[i].SKU == in.SKU {
			inv.items[i].Stock += in.Delta
			return nil, inv.items[i], nil
		}
	}
	return nil, Item{}, fmt.Errorf("no item has the SKU %q; call search_items to find it", in.SKU)
}
